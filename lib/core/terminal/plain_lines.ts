import { ByteBuffer } from "./byte_buffer.ts";
import { BACKGROUND, LINK, PlainStyles } from "./plain_styles.ts";
import { TAB_WIDTH } from "./cell.ts";
import { codeAt, sizeOf, UNICODE } from "./unicode.ts";

/** A longer line is not plain. */
const MAX_PLAIN_LINE_BYTES = 4096;
/** A tab leaves no style, so history repeats the sequences of the pen after its spaces. */
const MAX_PEN_BYTES = 48;

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const ESC = 0x1b;
const CSI = 0x5b;
const OSC = 0x5d;
const EL = 0x4b;

/** What scanning a line gives, in place of its end. */
const UNFINISHED = 0;
const NOT_PLAIN = -1;

/**
 * Output that waits to be emulated, for as long as it is plain lines.
 *
 * A plain line is text, tabs, styles, links and erasures of what is blank anyway. It ends with
 * CR LF and leaves the default pen. It looks the same wherever it is printed, and changes nothing
 * else. So it is nearly in history's form, and one that scrolls away before anybody looks needs no
 * emulation.
 */
export class PlainLines {
  #output = new ByteBuffer();
  /** The lines as history keeps them: with spaces for tabs, and without what has no effect. */
  #kept = new ByteBuffer();
  /** Output from here to the scan goes to `#kept` as it is, and has not been copied yet. */
  #copied = 0;
  /** For each whole line, where it ends in both, and how many rows it takes. */
  #ends: number[] = [];
  #keptEnds: number[] = [];
  #heights: number[] = [];
  #styles = new PlainStyles();

  get byteLength(): number {
    return this.#output.length;
  }

  get lineCount(): number {
    return this.#ends.length;
  }

  /** Takes framed output. Returns false if something in it is not plain; that is held too. */
  add(bytes: Uint8Array, cols: number): boolean {
    this.#output.append(bytes);
    const words = new DataView(this.#output.bytes.buffer);
    let start = this.#copied = this.#ends.at(-1) ?? 0;
    this.#kept.length = this.#keptEnds.at(-1) ?? 0;
    for (let end; (end = this.#scanLine(words, start, cols)) !== UNFINISHED; start = end) {
      if (end === NOT_PLAIN) {
        this.#skip(start, start);
        return false;
      }
    }
    this.#skip(start, start);
    return this.#output.length - start <= MAX_PLAIN_LINE_BYTES;
  }

  /** Removes the first `count` lines. `use` gets them in history's form, and their number of rows. */
  shift(count: number, use: (bytes: Uint8Array, rows: number) => void): void {
    const end = this.#ends[count - 1];
    const keptEnd = this.#keptEnds[count - 1];
    let rows = 0;
    for (let i = 0; i < count; i++) rows += this.#heights[i];
    use(this.#kept.bytes.subarray(0, keptEnd), rows);
    this.#output.dropFirst(end);
    this.#kept.dropFirst(keptEnd);
    dropFirst(this.#ends, count, end);
    dropFirst(this.#keptEnds, count, keptEnd);
    dropFirst(this.#heights, count, 0);
  }

  /** Removes everything, and returns it as it came. The result is valid until the next `add`. */
  take(): Uint8Array {
    const bytes = this.#output.view();
    this.#output.length =
      this.#ends.length =
      this.#keptEnds.length =
      this.#heights.length =
        0;
    return bytes;
  }

  /** Records the line that starts at `start`, and returns its end. */
  #scanLine(words: DataView, start: number, cols: number): number {
    const { bytes, length } = this.#output;
    const styles = this.#styles;
    let x = 0;
    let rows = 1;
    let textEnd = -1;
    let tabEnd = -1;
    /** The styles that have been on. */
    let used = styles.on = 0;
    /** Where the sequences lie that made the pen, unless other things came between them. */
    let penStart = -1;
    let penEnd = -1;
    for (let at = start; at < length;) {
      const from = at;
      const byte = bytes[at++];
      if (byte >= 0x80) {
        at = from + sizeOf(byte);
        const width = UNICODE.wcwidth(codeAt(bytes, from, at));
        if (width === 0 && textEnd !== from) return NOT_PLAIN;
        if ((x += width) > cols) {
          x = width;
          rows++;
        }
        textEnd = at;
      } else if (byte >= 0x20) {
        while (at + 4 <= length && isAllPrintable(words.getInt32(at, true))) at += 4;
        while (at < length && (bytes[at] - 0x20 & 0xff) < 0x60) at++;
        for (x += at - from; x > cols; x -= cols) rows++;
        textEnd = at;
      } else if (byte === ESC) {
        const kind = bytes[at++];
        if (kind === CSI && (bytes[at] === EL || bytes[at] === 0x30 && bytes[at + 1] === EL)) {
          if (styles.on & BACKGROUND) return NOT_PLAIN;
          this.#skip(from, at += bytes[at] === EL ? 1 : 2);
        } else if (kind === CSI) {
          if (styles.on === 0) penStart = from;
          else if (penEnd !== from) penStart = -1;
          at = penEnd = styles.sgr(bytes, at);
          used |= styles.on;
        } else if (kind === OSC) at = styles.link(bytes, at);
        // The usual character set, which `tput sgr0` chooses again.
        else if (kind === 0x28 && bytes[at] === 0x42) this.#skip(from, ++at);
        else return NOT_PLAIN;
        if (at < 0) return NOT_PLAIN;
      } else if (byte === TAB) {
        const canRepeatPen = penStart >= 0 && penEnd - penStart <= MAX_PEN_BYTES;
        if (styles.on & LINK || (styles.on !== 0 && !canRepeatPen)) return NOT_PLAIN;
        const spaces = Math.max(0, Math.min(TAB_WIDTH - x % TAB_WIDTH, cols - 1 - x));
        this.#skip(from, tabEnd = at);
        if (styles.on !== 0) this.#kept.ascii("\x1b[m");
        this.#kept.repeat(0x20, spaces);
        if (styles.on !== 0) this.#kept.copy(bytes, penStart, penEnd);
        x += spaces;
      } else if (byte !== CR) return NOT_PLAIN;
      else {
        while (at < length && bytes[at] === CR) at++;
        if (at === length) break;
        if (bytes[at++] !== LF || at - start > MAX_PLAIN_LINE_BYTES) return NOT_PLAIN;
        // Spaces for a last tab would wrap in a narrower terminal.
        if (styles.on !== 0 || tabEnd > textEnd) return NOT_PLAIN;
        // A background also fills the row that a wrap scrolls in, so history erases that.
        if (used & BACKGROUND) {
          if (rows > 1) return NOT_PLAIN;
          this.#skip(from, from);
          this.#kept.ascii("\x1b[K");
        }
        this.#ends.push(at);
        this.#keptEnds.push(this.#kept.length + at - this.#copied);
        this.#heights.push(rows);
        return at;
      }
    }
    return UNFINISHED;
  }

  /** Copies output to `#kept` as far as `from`, and leaves out what lies between there and `to`. */
  #skip(from: number, to: number): void {
    this.#kept.copy(this.#output.bytes, this.#copied, from);
    this.#copied = to;
  }
}

/** Whether all four bytes of `word` are ASCII, and none is a control. */
function isAllPrintable(word: number): boolean {
  return ((word | word - 0x20202020) & 0x80808080) === 0;
}

/** Removes the first `count` numbers, and lowers the others. */
function dropFirst(numbers: number[], count: number, lower: number): void {
  for (let i = count; i < numbers.length; i++) numbers[i - count] = numbers[i] - lower;
  numbers.length -= count;
}
