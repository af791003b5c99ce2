import { BG, CELL_WORDS, CONTENT } from "./cell.ts";
import { cellsOf, type Line } from "./xterm_internals.ts";

export function rowText(line: Line): string {
  return withoutTrailingSpaces(line.translateToString(true, 0, visibleEnd(line)));
}

/** The row's text with a space for each column of dim text. */
export function brightText(line: Line): string {
  const cells = cellsOf(line);
  let text = "";
  for (let x = 0, width, end = visibleEnd(line); x < end; x += width) {
    width = cells[x * CELL_WORDS] >> CONTENT.widthShift || 1;
    text += cells[x * CELL_WORDS + 2] & BG.dim ? " ".repeat(width) : line.getString(x) || " ";
  }
  return withoutTrailingSpaces(text);
}

/** A resize can leave half of a wide character in the last column. */
function visibleEnd(line: Line): number {
  const last = line.length - 1;
  return cellsOf(line)[last * CELL_WORDS] >> CONTENT.widthShift === 2 ? last : line.length;
}

/** `trimEnd` would also take a no-break space, which marks Claude Code's empty input box. */
function withoutTrailingSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}
