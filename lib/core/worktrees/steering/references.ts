import { foldName } from "../../../base/paths.ts";

const MAX_REFERENCES = 500;

/**
 * Words in a sensitive file that may name another file that it loads or runs: the `@imports`
 * of instructions, and what the commands in a settings file or an .envrc mention.
 */
export function references(path: string, text: string): string[] {
  const name = foldName(path);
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
    // An agent CLI may read what this cannot, so every word counts.
    return [json];
  }
  return commands;
}
