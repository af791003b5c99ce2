import { WHOLE_WORDS, WORD_PARTS } from "./words.ts";

/** Lower case with no accents or invisible characters, and one space around each word. */
function folded(text: string): string {
  const bare = text.normalize("NFKD").replace(/[\p{M}\p{Default_Ignorable_Code_Point}]/gu, "");
  return ` ${bare.toLowerCase().replaceAll("ı", "i").replace(/\P{L}+/gu, " ").trim()} `;
}

function entries(lists: Record<string, string>): string[] {
  return Object.values(lists).flatMap((list) => list.split(",")).map(folded);
}

const NEEDLES = [...entries(WHOLE_WORDS), ...entries(WORD_PARTS).map((part) => part.trim())];

/** Whether a control with this label needs the owner's click. Every language is tried. */
export function hasConsequence(label: string): boolean {
  const readings = [label, label.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")].map(folded);
  return readings.some((reading) => NEEDLES.some((needle) => reading.includes(needle)));
}
