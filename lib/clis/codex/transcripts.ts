/** The lines of Codex's transcripts. tests/clis/features_test.ts holds these to the real program. */
import type { Said, Transcripts } from "../../core/agents/transcripts.ts";
import { codexFolder, type Table, tableAt } from "./config.ts";

/** The rest repeats these items for the model, beside what Codex itself adds. */
const ITEM = /"type":"event_msg","payload":\{"type":"item_completed"/;
const MESSAGE = /"item":\{"type":"(User|Agent)Message"/;

/** The strings in a value, at any depth. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return Object.entries(tableAt(value)).flatMap(([key, inner]) =>
    key === "type" ? [] : textsIn(inner)
  );
}

function read(line: unknown): Said[] {
  const { timestamp, payload } = line as { timestamp: string; payload: Table };
  if (payload.type !== "item_completed") return [];
  const item = tableAt(payload, "item");
  const from = item.type === "UserMessage"
    ? "user"
    : item.type === "AgentMessage"
    ? "agent"
    : "tool";
  const texts = from === "tool"
    ? [
      [item.command].flat().at(-1),
      item.aggregated_output,
      item.tool,
      item.arguments,
      item.result,
      Object.entries(tableAt(item, "changes")),
    ]
    : (item.content as Table[]).map(({ text }) => text);
  const text = textsIn(texts).join("\n").trim();
  return text ? [{ from, text, at: timestamp }] : [];
}

export const TRANSCRIPTS: Transcripts = {
  folders: (login) =>
    ["sessions", "archived_sessions"].map((name) => `${codexFolder(login)}/${name}`),
  glance: (start) => !ITEM.test(start) ? "nothing" : MESSAGE.test(start) ? "said" : "tool",
  read,
};

/** Reads each prompt as the id of its turn. */
export const TURN_IDS: Transcripts = {
  ...TRANSCRIPTS,
  read(line) {
    const text = String(tableAt(line, "payload").turn_id);
    return read(line).flatMap((said) => said.from === "user" ? { ...said, text } : []);
  },
};
