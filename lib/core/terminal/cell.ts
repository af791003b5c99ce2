/** How @xterm/headless lays out a cell. The differential tests fail when that changes. */

/** A cell is three words: content, foreground and background. */
export const CELL_WORDS = 3;
export const CONTENT = {
  code: 0x1fffff,
  combined: 1 << 21,
  any: 0x3fffff,
  widthShift: 22,
} as const;
/** The low bits of the foreground, background and underline words. */
export const COLOUR = { all: 0x3ffffff, mode: 3 << 24, ansi: 1 << 24, indexed: 2 << 24 } as const;
export const FG = {
  inverse: 1 << 26,
  bold: 1 << 27,
  underline: 1 << 28,
  blink: 1 << 29,
  invisible: 1 << 30,
  strike: 1 << 31,
} as const;
export const BG = {
  italic: 1 << 26,
  dim: 1 << 27,
  extended: 1 << 28,
  guarded: 1 << 29,
  overline: 1 << 30,
} as const;
export const UNDERLINE_STYLE_SHIFT = 26;

/** How far apart tab stops are, until a program moves them. */
export const TAB_WIDTH = 8;
