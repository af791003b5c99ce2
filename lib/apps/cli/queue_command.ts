import { visible } from "../../base/text/visible.ts";
import type { Output, Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import type { Commands, Result } from "../daemon/api.ts";

export function queuedOutput({ position, waitsFor }: Result<"queue.add">): Output {
  return {
    json: { sent: false, queued: true, position, waitsFor },
    text: "",
    warnings: waitsFor ? [`Queued as number ${position}. ${waitsFor}`] : [],
  };
}

export const queue: Subcommand<Commands> = {
  usage: "ID [--release|--clear]",
  summary: "List an agent's queued prompts",
  options: {
    "--release": { about: "Let the prompts that are held go" },
    "--clear": { about: "Remove them all" },
  },
  operands: [1, 1],
  async run({ operands: [id], has, connect }) {
    if (has("--release") && has("--clear")) {
      throw refusal("bad-usage", "Give only one of --release and --clear.");
    }
    const client = await connect();
    let items = await client.call("queue.list", { id });
    if (has("--release") || has("--clear")) {
      const chosen = items.filter(({ isHeld }) => isHeld || has("--clear"));
      // From the end, so that none goes while those after it are still being dealt with.
      for (const { id: item } of has("--clear") ? chosen.reverse() : chosen) {
        await client.call(has("--clear") ? "queue.remove" : "queue.release", { id, item });
      }
      items = await client.call("queue.list", { id });
    }
    const lines = items.map(({ text, waitsFor }, index) =>
      `${index + 1}. ${text.trim()}${waitsFor ? `\n(${waitsFor})` : ""}`.replaceAll("\n", "\n   ")
    );
    return { json: items, text: visible(lines.join("\n")) || "Nothing is queued." };
  },
};
