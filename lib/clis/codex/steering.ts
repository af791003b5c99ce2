import type { CliSteering } from "../../core/worktrees/steering/files.ts";
import { type Table, tableIn } from "./config.ts";

const PERSONAL = /(^|\/)(AGENTS(\.override)?\.md|\.(codex|agents)(\/.*)?)$/i;
/** A table of settings that can name programs. */
const RUNNING_TABLE = /^[ \t]*(\[+[ \t]*)?["']?(mcp_servers|hooks|plugins)\b/m;

export const STEERING: CliSteering = {
  names: [".codex", ".agents", "agents.override.md"],
  loaded: ["AGENTS.override.md", ".codex/config.toml", ".codex/hooks.json"],
  instructions: "AGENTS.md",
  // By content, since a link can give a file any name.
  commands(text) {
    const table = tableIn(text);
    if (table) return commandsIn([table.mcp_servers, table.hooks, { plugins: table.plugins }]);
    // Codex may read what this cannot, so every word counts.
    return /^\s*[#[]/.test(text) && RUNNING_TABLE.test(text) && /\bcommand\s*=/.test(text)
      ? [text]
      : [];
  },
};

function commandsIn(value: unknown): string[] {
  if (!value || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key === "plugins") return Object.keys(inner ?? {}).map((name) => `the plugin ${name}`);
    if (typeof inner !== "string") return commandsIn(inner);
    if (key === "command") return [[inner, (value as Table).args ?? []].flat().join(" ")];
    return key.endsWith("_helper") ? [inner] : [];
  });
}

export function isPersonal(path: string): boolean {
  return PERSONAL.test(path) && !path.endsWith(".DS_Store");
}
