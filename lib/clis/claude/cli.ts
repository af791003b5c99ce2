import { HOME_OPTION, type Subcommand } from "../../core/callers/subcommand.ts";
import { print, readInput, revoke } from "../../os/process/own.ts";
import { connectTo } from "../../protocol/connect.ts";
import { answerHook, type HookCalls } from "./hook.ts";
import { refusal } from "./refusals.ts";

/** A hook's input holds a tool's whole input, such as a file to be written. */
const MAX_HOOK_BYTES = 64 * 1024 * 1024;

/** It never starts a daemon. */
export const hook: Subcommand = {
  usage: "",
  summary: "For Claude Code: report a hook's event from standard input",
  options: HOME_OPTION,
  operands: [0, 0],
  async run({ home }) {
    revoke("sys", "run");
    const connecting = Promise.try(() => connectTo<HookCalls>(home().socket))
      .catch(() => null).finally(() => revoke("net", "write"));
    const [client, text] = await Promise.all([connecting, readInput(MAX_HOOK_BYTES)]);
    revoke("read");
    // Exit code 2 blocks a tool call, so one that cannot even be read does not go on.
    const answer = await answerHook(text, client).catch(() => {
      throw refusal("bad-argument", "The input is not one of Claude Code's hooks.");
    });
    if (answer) print(Deno.stdout, answer);
  },
};
