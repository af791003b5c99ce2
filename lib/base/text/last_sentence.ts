const MAX_LENGTH = 200;
/** Far more than a sentence, and a bound on the work. */
const TAIL_LENGTH = 4000;

/** One line of at most `MAX_LENGTH` characters. */
export function brief(text: string): string {
  const letters = [...text.slice(0, TAIL_LENGTH).replace(/\s+/g, " ").trim().toWellFormed()];
  return letters.length > MAX_LENGTH
    ? `${letters.slice(0, MAX_LENGTH - 1).join("")}…`
    : letters.join("");
}

/** The last sentence of a reply's prose, without its Markdown. Empty if it has none. */
export function lastSentence(reply: string): string {
  const prose = reply.split(/^\s*```.*$/m).filter((_, i) => i % 2 === 0).join("\n");
  const line = prose.slice(-TAIL_LENGTH).split("\n")
    .findLast((line) => /[\p{L}\p{N}]/u.test(line) && !line.trimStart().startsWith("|")) ?? "";
  const plain = line.replace(/^\s*([-*+>]|#+|\d+[.)])\s+/, "")
    .replace(/\[([^\]]+)\]\([^)]*\)/g, "$1").replace(/\*\*|`/g, "");
  return brief(plain.trim().split(/(?<=[.!?])\s+(?=\P{Ll})|(?<=[。！？])(?=.)/u).at(-1)!);
}
