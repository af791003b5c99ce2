import type { ByteBuffer } from "./byte_buffer.ts";
import { BG, COLOUR, FG, UNDERLINE_STYLE_SHIFT } from "./cell.ts";
import type { Pen } from "./xterm_internals.ts";

export const DEFAULT_PEN: Pen = { fg: 0, bg: 0, underline: 0, link: "" };

const FG_FLAGS = [[FG.bold, ";1"], [FG.blink, ";5"], [FG.inverse, ";7"], [FG.invisible, ";8"], [
  FG.strike,
  ";9",
]] as const;
const BG_FLAGS = [[BG.dim, ";2"], [BG.italic, ";3"], [BG.overline, ";53"]] as const;

/** The pen with which erasing leaves the colour of the background word `bg`. */
export function eraser(bg: number): Pen {
  return bg & COLOUR.mode ? { ...DEFAULT_PEN, bg: bg & COLOUR.all } : DEFAULT_PEN;
}

/** Writes the sequences that turn the pen `from` into `to`, and returns `to`. */
export function changePen(out: ByteBuffer, from: Pen, to: Pen): Pen {
  if (from.link !== to.link) out.text(`\x1b]8;${to.link || ";"}\x1b\\`);
  if (from.fg === to.fg && from.bg === to.bg && from.underline === to.underline) return to;
  const { fg, bg, underline } = to;
  out.ascii("\x1b[");
  if (fg & ~COLOUR.all) { for (const [flag, code] of FG_FLAGS) if (fg & flag) out.ascii(code); }
  if (bg & ~COLOUR.all) { for (const [flag, code] of BG_FLAGS) if (bg & flag) out.ascii(code); }
  if (fg & FG.underline) {
    const style = underline >> UNDERLINE_STYLE_SHIFT & 7;
    out.ascii(style > 1 ? `;4:${style}` : ";4");
  }
  writeColour(out, fg, 30);
  writeColour(out, bg, 40);
  writeColour(out, underline, 50);
  // The empty first parameter has reset everything, protection from erasing included.
  out.ascii(bg & BG.guarded ? 'm\x1b[1"q' : "m");
  return to;
}

function writeColour(out: ByteBuffer, word: number, base: number): void {
  const mode = word & COLOUR.mode;
  if (mode === 0) return;
  const low = word & 0xff;
  if (mode === COLOUR.ansi) {
    writeParameter(out, low < 8 ? base + low : base + 60 + low - 8);
    return;
  }
  writeParameter(out, base + 8);
  writeParameter(out, mode === COLOUR.indexed ? 5 : 2);
  if (mode !== COLOUR.indexed) {
    writeParameter(out, word >> 16 & 0xff);
    writeParameter(out, word >> 8 & 0xff);
  }
  writeParameter(out, low);
}

const PARAMETERS = Array.from({ length: 256 }, (_, value) => `;${value}`);

function writeParameter(out: ByteBuffer, value: number): void {
  out.ascii(PARAMETERS[value]);
}
