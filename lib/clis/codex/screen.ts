import { glyphs } from "../../base/text/glyphs.ts";
import type { Cursor } from "../../core/agents/agent_cli.ts";
import type { Showing } from "../../core/agents/status.ts";
import type { Row } from "../../core/terminal/terminal.ts";

/** The sign is `!` once the draft is a shell command. */
const SIGN = /^[›»!]( |$)/;
const EMPTY_COLUMN = 2;
/** A dialog marks its choice or its field with the same sign, and has keys like these below. */
const DIALOG_KEYS = /\b(enter (to )?(submit|confirm|continue|select)|esc (to )?(back|cancel))\b/i;

/**
 * The input box starts at the last sign, holds the cursor, and ends at a blank row with the footer
 * below. Only on a terminal that does not tell its colours is that row a rule.
 */
function findBox(rows: Row[], cursor: Cursor): { inside: Row[]; footer: string } | null {
  const top = rows.findLastIndex(({ text }) => SIGN.test(text));
  const bottom = rows.findIndex(({ text }, y) => y > cursor.y && /^(\s*|─+)$/.test(text));
  if (top === -1 || top > cursor.y || bottom === -1) return null;
  const inside = rows.slice(top, bottom);
  const footer = rows.slice(bottom).map(({ text }) => text).join("\n");
  const isIndented = inside.slice(1).every(({ text }) => /^( {2}|\s*$)/.test(text));
  return isIndented && !DIALOG_KEYS.test(footer) ? { inside, footer } : null;
}

export function readDraft(rows: Row[], cursor: Cursor): string {
  return findBox(rows, cursor)?.inside.map(({ text }) => text).join("\n") ?? "";
}

/** A long paste or an image shows as a label, such as `[Image #1]`. */
export function isDraftOf(draft: string, pasted: string): boolean {
  return /^[›»]/.test(draft) &&
    (/^. \[(Pasted Content |Image #)\d/.test(draft) || glyphs(draft).startsWith(glyphs(pasted)));
}

export function readScreen(rows: Row[], cursor: Cursor): Showing {
  const box = findBox(rows, cursor);
  if (!box) return { input: rows.some(({ text }) => text.trim()) ? "other" : "blank" };
  const [{ text, bright }, more] = box.inside;
  const busy = rows.some(({ text }) => text.includes("esc to interrupt)"));
  // An empty box holds a dim hint.
  const hint = text.slice(EMPTY_COLUMN).trim();
  if (more || !hint || bright.slice(EMPTY_COLUMN).trim() || text.startsWith("!")) {
    return { input: "draft", busy };
  }
  const isPrompt = hint.startsWith("Ask Codex") || box.footer.includes("for shortcuts");
  return isPrompt && cursor.x === EMPTY_COLUMN ? { input: "empty", busy } : { input: "other" };
}
