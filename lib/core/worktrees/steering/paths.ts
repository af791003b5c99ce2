/** The paths in a repository that steer an agent or run code when it starts there. */

const NAMES = new Set([
  ".claude",
  ".claude-plugin",
  ".mcp.json",
  "claude.md",
  "claude.local.md",
  "agents.md",
  ".envrc",
  ".mise.toml",
  "mise.toml",
  ".worktreeinclude",
]);

const MAX_REFERENCES = 500;

/** A name as the most forgiving file system would compare it. */
export function fold(name: string): string {
  return name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "").toLowerCase();
}

/** `path` up to its first sensitive name, at any depth and in any letter case. */
export function sensitivePart(path: string): string | null {
  const names = path.split("/");
  const index = names.findIndex((name) => NAMES.has(fold(name)));
  return index === -1 ? null : names.slice(0, index + 1).join("/");
}

/**
 * Words in a sensitive file that may name another file that it loads or runs: a CLAUDE.md's
 * `@imports`, and what the commands in a settings file or an .envrc mention.
 */
export function references(path: string, text: string): string[] {
  const name = fold(path);
  const words = name.endsWith(".md")
    ? [...text.matchAll(/(?:^|\s)@([^\s`]+)/g)].map(([, word]) => word.replace(/[.,;:)]+$/, ""))
    : (name.endsWith(".json") ? commandsIn(text) : name.endsWith(".envrc") ? [text] : [])
      .flatMap((command) => command.split(/[\s"'`;&|()<>=]+/))
      .map((word) => word.replace(/^(\$\{?\w+\}?)?\//, ""));
  return [...new Set(words)].filter(Boolean).slice(0, MAX_REFERENCES);
}

function commandsIn(json: string): string[] {
  const commands: string[] = [];
  try {
    JSON.parse(json.replace(/^\ufeff/, ""), (key, value) => {
      if (/^(command|args)$|Helper$/.test(key)) commands.push([value].flat().join(" "));
      return value;
    });
  } catch {
    // Claude Code may read what this cannot, so every word counts.
    return [json];
  }
  return commands;
}
