import { MAX_NAME_LENGTH } from "./limits.ts";

const CODE = /^ {0,3}(```|~~~)[^]*?(?:^ {0,3}\1|$(?![^]))|`[^`\n]*`/gm;
const MENTION = /(?<=^|[\s(])#([a-z0-9][a-z0-9-]*)(?=$|\s|[.,:;!?)]+(?:$|\s))/gi;

/** The name that follows `#` for a skill with this title. Empty if nothing of it can be used. */
export function skillName(title: string): string {
  return title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "").slice(0, MAX_NAME_LENGTH).replace(/-$/, "");
}

export function isSkillName(text: string): boolean {
  return text !== "" && skillName(text) === text;
}

/** The first of `names` that the prompt has as a `#word` of its own, outside code. */
export function findMention(prompt: string, names: readonly string[]): string | null {
  for (const [, word] of prompt.replace(CODE, "_").matchAll(MENTION)) {
    if (names.includes(word.toLowerCase())) return word.toLowerCase();
  }
  return null;
}
