import { MAX_COLS } from "../../base/limits.ts";
import { ByteBuffer } from "./byte_buffer.ts";
import { MAX_COMBINING_MARKS } from "./cap_marks.ts";
import { UNICODE } from "./unicode.ts";

/** A longer OSC or DCS string is dropped. */
export const MAX_STRING_BYTES = 64 * 1024;
/** A longer escape sequence of any other kind is cut off, and its rest shows as text. */
export const MAX_SEQUENCE_BYTES = 1024;

const BEL = 0x07;
const CAN = 0x18;
const SUB = 0x1a;
const ESC = 0x1b;
const DEL = 0x7f;
const BACKSLASH = 0x5c;
const CSI = 0x5b;
const OSC = 0x5d;
const DCS = 0x50;

function codes(characters: string): number[] {
  return [...characters].map((character) => character.charCodeAt(0));
}

/** SOS, PM and APC, which the emulator has no use for. */
const UNUSED_STRINGS = codes("X^_");
/** The emulator loops on these sequences' count: over rows, and over columns. */
const ROW_COUNTS = codes("LMST");
const COLUMN_COUNTS = codes("IZb");

/**
 * Each measuring method below returns where its unit ends, negated if the unit is to be dropped,
 * or this if more bytes are needed.
 */
const INCOMPLETE = 0;

/** Where a held start and its rest are put together. */
const joined = new ByteBuffer();

/**
 * Cuts a program's output into whole characters and whole escape sequences, and drops what is
 * malformed or over a limit. The daemon's screen and every viewer get the same result, so a viewer
 * can join between any two pieces, and no output can hang or bloat either emulator.
 */
export class Framer {
  #rows: () => number;
  /** The start of a unit whose end has not come. */
  #held = new ByteBuffer();
  /** The kind of string whose rest is being dropped, or 0. */
  #skipping = 0;
  #marks = 0;

  constructor(rows: () => number) {
    this.#rows = rows;
  }

  /** May overwrite `bytes`. The result is valid until they change, or any framer is next given some. */
  push(bytes: Uint8Array): Uint8Array {
    if (this.#held.length > 0) {
      joined.length = 0;
      joined.append(this.#held.take());
      joined.append(bytes);
      bytes = joined.view();
    }
    const length = bytes.length | 0;
    const words = new DataView(bytes.buffer, bytes.byteOffset, length);
    let at = this.#skipping ? this.#skipString(bytes, 0) : 0;
    let keptFrom = at;
    let written = 0;
    while (at < length) {
      const from = at;
      while (at + 4 <= length && isAllSimple(words.getInt32(at, true))) at += 4;
      while (at < length && bytes[at] < DEL && bytes[at] !== ESC) at++;
      if (at > from) this.#marks = 0;
      if (at === length) break;
      const end = bytes[at] === ESC ? this.#escape(bytes, at) : this.#character(bytes, at);
      if (end === INCOMPLETE) break;
      if (end < 0) {
        bytes.copyWithin(written, keptFrom, at);
        written += at - keptFrom;
        keptFrom = -end;
      } else if (bytes[at] === ESC) this.#marks = 0;
      at = Math.abs(end);
    }
    if (at < length) this.#held.append(bytes.subarray(at));
    if (written < keptFrom) bytes.copyWithin(written, keptFrom, at);
    return bytes.subarray(0, written + at - keptFrom);
  }

  #character(bytes: Uint8Array, start: number): number {
    const first = bytes[start];
    if (first < 0xc2 || first > 0xf4) return -(start + 1);
    const length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    const end = start + length;
    let code = first & 0x7f >> length;
    for (let at = start + 1; at < end; at++) {
      if (at === bytes.length) return INCOMPLETE;
      if ((bytes[at] & 0xc0) !== 0x80) return -at;
      code = code << 6 | bytes[at] & 0x3f;
    }
    // Below these lie overlong forms, and the C1 controls, which would start sequences unseen.
    const least = length === 2 ? 0xa0 : length === 3 ? 0x800 : 0x10000;
    if (code < least || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return -end;
    this.#marks = UNICODE.wcwidth(code) === 0 ? this.#marks + 1 : 0;
    return this.#marks > MAX_COMBINING_MARKS ? -end : end;
  }

  #escape(bytes: Uint8Array, start: number): number {
    if (start + 1 === bytes.length) return INCOMPLETE;
    const kind = bytes[start + 1];
    if (kind === CSI) {
      const end = sequenceEnd(bytes, start + 2, 0x40);
      if (end > start + 4 && bytes[end - 1] !== 0x6d) this.#capCount(bytes, start + 2, end - 1);
      return end;
    }
    if (kind === OSC || kind === DCS) return this.#string(bytes, start, kind);
    if (!UNUSED_STRINGS.includes(kind)) return sequenceEnd(bytes, start + 1, 0x30);
    this.#skipping = kind;
    return -this.#skipString(bytes, start + 2);
  }

  /** Lowers a count to one that has the same effect, or for REP to the widest row. */
  #capCount(bytes: Uint8Array, start: number, final: number): void {
    const overRows = ROW_COUNTS.includes(bytes[final]);
    if (!overRows && !COLUMN_COUNTS.includes(bytes[final])) return;
    let count = 0;
    let at = start;
    while (bytes[at] >= 0x30 && bytes[at] <= 0x39) count = count * 10 + bytes[at++] - 0x30;
    const most = overRows ? this.#rows() : MAX_COLS;
    if (count > most) bytes.set(codes(String(most).padStart(at - start, "0")), start);
  }

  #string(bytes: Uint8Array, start: number, kind: number): number {
    const limit = Math.min(bytes.length, start + MAX_STRING_BYTES);
    let at = start + 2;
    for (; at < limit; at++) {
      const byte = bytes[at];
      if (byte === BEL && kind === OSC) return at + 1;
      if (byte === CAN || byte === SUB) return -at;
      if (byte !== ESC && byte !== 0xc2) continue;
      if (at + 1 === bytes.length) return INCOMPLETE;
      if (byte === ESC) return bytes[at + 1] === BACKSLASH ? at + 2 : -at;
      if (bytes[at + 1] >= 0x80 && bytes[at + 1] < 0xa0) return -at;
    }
    if (at < start + MAX_STRING_BYTES) return INCOMPLETE;
    this.#skipping = kind;
    return -this.#skipString(bytes, at);
  }

  /** Returns where output resumes. A closing `ESC \` is left in, and does nothing alone. */
  #skipString(bytes: Uint8Array, at: number): number {
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      const rings = byte === BEL && this.#skipping === OSC;
      if (rings || byte === ESC || byte === CAN || byte === SUB) {
        this.#skipping = 0;
        return rings ? at + 1 : at;
      }
    }
    return at;
  }
}

/** Whether all four bytes of `word` are ASCII, and none is ESC or DEL. */
function isAllSimple(word: number): boolean {
  return ((word | word + 0x01010101 | (word ^ 0x1b1b1b1b) - 0x01010101) & 0x80808080) === 0;
}

/** Measures a sequence that runs from `at` to its first byte of `leastFinal` or more. */
function sequenceEnd(bytes: Uint8Array, at: number, leastFinal: number): number {
  for (const limit = at + MAX_SEQUENCE_BYTES; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte < 0x20 || byte >= DEL || at === limit) return -at;
    if (byte >= leastFinal) return at + 1;
  }
  return INCOMPLETE;
}
