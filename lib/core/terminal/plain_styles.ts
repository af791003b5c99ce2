/** Follows the sequences that a plain line may hold, to know which styles it has left on. */

const BEL = 0x07;
const ESC = 0x1b;
const SEMICOLON = 0x3b;

const colours = (base: number): number[] =>
  [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => [base + n, base + 60 + n]).concat(base + 8);

/** SGR parameters that set something, with the one that undoes it. Each has a bit, from the lowest. */
const STYLES: [on: number[], off: number][] = [
  [colours(40), 49],
  [colours(30), 39],
  [[1, 2], 22],
  [[3], 23],
  [[4], 24],
  [[5], 25],
  [[7], 27],
  [[9], 29],
];
export const BACKGROUND = 1;
export const LINK = 1 << STYLES.length;

/** By SGR parameter, the bits of the styles that it sets and clears. */
const SETS = new Uint8Array(256);
const CLEARS = new Uint8Array(256);
CLEARS[0] = 0xff;
STYLES.forEach(([on, off], bit) => {
  for (const parameter of on) SETS[parameter] = 1 << bit;
  CLEARS[off] = 1 << bit;
});

/** xterm.js ignores parameters past this many. */
const MAX_PARAMETERS = 32;

/** Each method takes a whole sequence from its third byte, and returns its end, or -1 if it is not plain. */
export class PlainStyles {
  /** A bit for each style that is on. */
  on = 0;

  sgr(bytes: Uint8Array, at: number): number {
    /** How many parameters of a 38 or 48 are still to come, or -1 before its kind. */
    let colour = 0;
    for (let count = 0; count < MAX_PARAMETERS; count++) {
      let value = 0;
      let byte = bytes[at++];
      for (; byte >= 0x30 && byte <= 0x39 && value < 256; byte = bytes[at++]) {
        value = value * 10 + byte - 0x30;
      }
      if (value > 255) return -1;
      if (colour > 0) colour--;
      else if (colour < 0) {
        if (value !== 5 && value !== 2) return -1;
        colour = value === 5 ? 1 : 3;
      } else {
        if ((SETS[value] | CLEARS[value]) === 0) return -1;
        this.on = this.on & ~CLEARS[value] | SETS[value];
        if (value === 38 || value === 48) colour = -1;
      }
      if (byte === 0x6d) return at;
      if (byte !== SEMICOLON) return -1;
    }
    return -1;
  }

  /** OSC 8: its parameters and an address, or neither to end the link. */
  link(bytes: Uint8Array, at: number): number {
    if (bytes[at++] !== 0x38 || bytes[at++] !== SEMICOLON) return -1;
    const start = at;
    while (bytes[at] >= 0x20 && bytes[at] !== SEMICOLON) at++;
    if (bytes[at++] !== SEMICOLON) return -1;
    if (bytes[at] >= 0x20 && bytes[at] < 0x7f) this.on |= LINK;
    else if (bytes[at] < 0x20 && at === start + 1) this.on &= ~LINK;
    else return -1;
    while (bytes[at] >= 0x20) at++;
    return bytes[at] === BEL ? at + 1 : bytes[at] === ESC ? at + 2 : -1;
  }
}
