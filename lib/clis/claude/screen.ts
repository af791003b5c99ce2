import { glyphs } from "../../base/text/glyphs.ts";
import type { Cursor } from "../../core/agents/agent_cli.ts";
import type { Showing } from "../../core/agents/status.ts";
import type { Row } from "../../core/terminal/terminal.ts";

const RULE = /^─{3,}.*─$/;
const EMPTY_COLUMN = 2;
/** Hints and the user's status line stand below the input box. */
const MAX_FOOTER_ROWS = 16;

/**
 * The input box is a prompt sign and the draft between two rules, with the cursor inside. Text
 * that only looks like one, in a reply or a dialog, does not hold the cursor.
 */
function findBox(rows: Row[], cursor: Cursor): { top: number; bottom: number } | null {
  const last = rows.findLastIndex(({ text }) => text.trim());
  const isRule = ({ text }: Row) => RULE.test(text.trimEnd());
  const top = rows.findLastIndex((row, y) => y < cursor.y && isRule(row));
  const bottom = rows.findIndex((row, y) => y > cursor.y && isRule(row));
  const isBox = top !== -1 && bottom !== -1 && last - bottom <= MAX_FOOTER_ROWS &&
    /^[❯!](\u00a0|\s*$)/.test(rows[top + 1].text);
  return isBox ? { top, bottom } : null;
}

export function readDraft(rows: Row[], cursor: Cursor): string {
  const box = findBox(rows, cursor);
  return box ? rows.slice(box.top + 1, box.bottom).map(({ text }) => text).join("\n") : "";
}

/** A long paste or an image shows as a label, such as `[Pasted text #1]`. */
export function isDraftOf(draft: string, pasted: string): boolean {
  return draft.startsWith("❯") &&
    (/^❯\s\[[^\]]* #\d/.test(draft) || glyphs(draft).startsWith(glyphs(pasted)));
}

export function readScreen(rows: Row[], cursor: Cursor): Showing {
  const box = findBox(rows, cursor);
  if (!box) return { input: rows.some(({ text }) => text.trim()) ? "other" : "blank" };
  const { top, bottom } = box;

  // A suggestion in an empty box is dim, but for the character under the cursor.
  const { text, bright } = rows[top + 1];
  const rest = text.slice(EMPTY_COLUMN + 1).trim();
  const typed = bright.slice(rest ? EMPTY_COLUMN + 1 : EMPTY_COLUMN).trim();
  const isEmpty = text.startsWith("❯") && bottom === top + 2 && cursor.x === EMPTY_COLUMN && !typed;
  const busy = rows.slice(bottom).some(({ text }) => text.includes("esc to interrupt"));
  return { input: isEmpty ? "empty" : "draft", busy };
}
