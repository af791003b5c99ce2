/** Pond's hooks, as settings of one run. */
import { createHash } from "node:crypto";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { quote } from "../../core/sandbox/shell.ts";
import type { Table } from "./config.ts";
import { REFUSALS } from "./refusals.ts";

/** The server of Codex's own tools that list, read and message the user's other sessions. */
export const SESSION_TOOLS = "codex_tui";

/** Codex lets a call by if its hook fails, so this needs only the shell's own commands. */
const REFUSE = `echo ${quote(REFUSALS["codex-other-sessions"].message)} >&2; exit 2`;

/** Codex's default, which is part of what it hashes. */
const TIMEOUT_SECONDS = 600;

/** `others` is the state of other hooks, by Codex's keys for them. */
export function hookSettings(launch: Launch, others: Table = {}): Table {
  const report = { command: quote(launch.pond, "hook", "--home", launch.pondHome) };
  return trusted(others, {
    SessionStart: [report],
    UserPromptSubmit: [report],
    PreToolUse: [{ matcher: `^(mcp__)?${SESSION_TOOLS}`, command: REFUSE }],
  });
}

/** With the hash of each, Codex runs these hooks without a review, and reviews all others as usual. */
function trusted(
  others: Table,
  events: Record<string, { command: string; matcher?: string }[]>,
): Table {
  const settings: Table = { "features.hooks": true };
  const state = { ...others };
  for (const [event, hooks] of Object.entries(events)) {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    settings[`hooks.${event}`] = hooks.map(({ command, ...matching }, index) => {
      // Keys are in the order of the alphabet, as Codex hashes them.
      const handler = { async: false, command, timeout: TIMEOUT_SECONDS, type: "command" };
      const group = { hooks: [handler], ...matching };
      const hash = createHash("sha256").update(JSON.stringify({ event_name: name, ...group }));
      state[`/<session-flags>/config.toml:${name}:${index}:0`] = {
        enabled: true,
        trusted_hash: `sha256:${hash.digest("hex")}`,
      };
      return group;
    });
  }
  return { ...settings, "hooks.state": state };
}
