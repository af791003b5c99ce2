import { ByteBuffer } from "./byte_buffer.ts";

/** A longer line is not plain. */
const MAX_PLAIN_LINE_BYTES = 4096;

const LF = 0x0a;
const CR = 0x0d;
const ESC = 0x1b;

/** SGR parameters that set something, with the one that undoes it. */
const STYLES: [on: number[], off: number][] = [
  [[1, 2], 22],
  [[3], 23],
  [[4], 24],
  [[5], 25],
  [[7], 27],
  [[9], 29],
  [[30, 31, 32, 33, 34, 35, 36, 37, 38, 90, 91, 92, 93, 94, 95, 96, 97], 39],
];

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

/**
 * Output that waits to be emulated, for as long as it is plain lines.
 *
 * A plain line is text and SGR sequences, ends with CR LF and leaves the default pen. It looks the
 * same wherever it is printed, and changes nothing else. So it is already in history's form, and
 * one that scrolls away before anybody looks needs no emulation. Backgrounds are not plain, since
 * they also fill the row that a wrap scrolls in.
 */
export class PlainLines {
  #buffer = new ByteBuffer();
  /** For each whole line, where it ends and how many ASCII characters it has. */
  #ends: number[] = [];
  #widths: number[] = [];
  /** The styles that are on, in the line being scanned. */
  #styles = 0;

  get byteLength(): number {
    return this.#buffer.length;
  }

  get lineCount(): number {
    return this.#ends.length;
  }

  /** Takes framed output. Returns false if something in it is not plain; that is kept too. */
  add(bytes: Uint8Array): boolean {
    this.#buffer.append(bytes);
    const { bytes: all, length } = this.#buffer;
    let start = this.#ends.at(-1) ?? 0;
    let width = 0;
    this.#styles = 0;
    for (let at = start; at < length;) {
      const byte = all[at++];
      if (byte >= 0x20) {
        if (byte < 0x80) width++;
      } else if (byte === ESC) {
        at = this.#sgr(all, at);
        if (at < 0) return false;
      } else if (byte !== CR || this.#styles !== 0 || at - start > MAX_PLAIN_LINE_BYTES) {
        return false;
      } else if (at < length) {
        if (all[at++] !== LF) return false;
        this.#ends.push(start = at);
        this.#widths.push(width);
        width = 0;
      }
    }
    return length - start <= MAX_PLAIN_LINE_BYTES;
  }

  /** Removes the first `count` lines. `use` gets them, and the least number of rows that they take. */
  shift(count: number, cols: number, use: (bytes: Uint8Array, rows: number) => void): void {
    const end = this.#ends[count - 1];
    let rows = 0;
    for (let i = 0; i < count; i++) rows += Math.ceil(this.#widths[i] / cols) || 1;
    use(this.#buffer.bytes.subarray(0, end), rows);
    this.#buffer.dropFirst(end);
    this.#ends = this.#ends.slice(count).map((at) => at - end);
    this.#widths = this.#widths.slice(count);
  }

  /** Removes everything. The result is valid until the next `add`. */
  take(): Uint8Array {
    const bytes = this.#buffer.view();
    this.#buffer.length = this.#ends.length = this.#widths.length = 0;
    return bytes;
  }

  /** Follows the sequence after an ESC. Returns its end, or -1 if it is not a plain SGR. */
  #sgr(bytes: Uint8Array, at: number): number {
    if (bytes[at++] !== 0x5b) return -1;
    /** How many parameters of a 38 are still to come, or -1 before its kind. */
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
        this.#styles = this.#styles & ~CLEARS[value] | SETS[value];
        if (value === 38) colour = -1;
      }
      if (byte === 0x6d) return at;
      if (byte !== 0x3b) return -1;
    }
    return -1;
  }
}
