import type { CliSteering } from "../../core/worktrees/steering/files.ts";

/** As in `statusLine.command`, `apiKeyHelper`, `awsAuthRefresh` and `awsCredentialExport`. */
const COMMAND_KEY = /^command$|(Helper|Refresh|Export)$/;
/** Variables that make a shell or a runtime load a file. */
const LOADING_VARIABLE = /^(BASH_ENV|ENV|NODE_OPTIONS|LD_PRELOAD|CLAUDE_(ENV_FILE|CODE_SHELL\w*))$/;

export const STEERING: CliSteering = {
  names: [".claude", ".claude-plugin", ".mcp.json", "claude.md", "claude.local.md"],
  loaded: [
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
  ],
  instructions: "CLAUDE.md",
  // By content, since a link can give a file any name.
  commands(text) {
    const plain = text.trimStart().replace(/\r\n?/g, "\n");
    return plain.startsWith("{")
      ? inSettings(plain)
      : plain.startsWith("---")
      ? inSkill(plain)
      : [];
  },
};

function inSettings(json: string): string[] {
  const commands: string[] = [];
  try {
    JSON.parse(json, function (key, value) {
      if (typeof value === "string" && (COMMAND_KEY.test(key) || LOADING_VARIABLE.test(key))) {
        commands.push([value, key === "command" ? this.args ?? [] : []].flat().join(" "));
      } else if (key === "enabledPlugins") {
        for (const name in value) if (value[name]) commands.push(`the plugin ${name}`);
      }
      return value;
    });
  } catch {
    // Claude Code may read what this cannot, so every word counts.
    return [json];
  }
  return commands;
}

/** A skill, command or subagent: hooks and servers in its front matter, and its inline shell. */
function inSkill(text: string): string[] {
  const head = text.slice(3).split(/^---/m, 1)[0];
  return [
    ...head.matchAll(/\bcommand["']?[ \t]*:(.*(?:\n[ \t].*)*)/g),
    ...text.matchAll(/(?<!\S)!`([^`\n]+)`/g),
    ...text.matchAll(/^```!\n([^`]+)/gm),
  ].map(([, command]) => command.trim().replace(/\s+/g, " "));
}
