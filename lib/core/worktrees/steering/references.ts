import { dirname } from "node:path";
import { foldName } from "../../../base/paths.ts";
import { commandWords } from "../../../base/text/command_words.ts";

const MAX_REFERENCES = 500;

/** A word that may be the path of a file, from that folder. */
export interface Reference {
  from: string;
  word: string;
}

/**
 * Words in a sensitive file that may name another file that it loads or runs: the `@imports` of
 * instructions, what its `commands` mention, and any word of an .envrc or of mise's settings.
 */
export function references(path: string, text: string, commands: string[]): Reference[] {
  const name = foldName(path);
  const beside = name.endsWith(".md")
    ? [...text.matchAll(/(?:^|\s)@([^\s`]+)/g)].map(([, word]) => word.replace(/[.,;:)]+$/, ""))
    : /\.envrc$|mise.*\.toml$/.test(name)
    ? commandWords([text.replace(/\{\{\s*config_root\s*\}\}/g, " ")])
    : [];
  const from = (from: string, words: string[]) =>
    [...new Set(words)].filter(Boolean).slice(0, MAX_REFERENCES).map((word) => ({ from, word }));
  // A command runs in the folder that holds the CLI's own folder, or at the top.
  const holder = path.match(/^(.*?)\/\.[^/]+(\/|$)/)?.[1];
  return [
    ...from(dirname(path), beside),
    ...(holder ? ["", holder] : [""]).flatMap((folder) => from(folder, commandWords(commands))),
  ];
}
