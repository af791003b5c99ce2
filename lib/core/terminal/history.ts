import { HISTORY_LINES } from "../../base/limits.ts";
import { Block } from "./block.ts";
import { ByteBuffer } from "./byte_buffer.ts";
import { type Remainder, writeJoint, writeRow } from "./row_writer.ts";
import { Emulator, type Line } from "./xterm_internals.ts";

/** Before deflating. Rows that are dense with colours or links reach this before their count. */
export const MAX_HISTORY_BYTES = 8 * 1024 * 1024;
/** History is forgotten one block at a time. */
export const BLOCK_BYTES = 16 * 1024;
/** How much of one long line a resize reflows. The line gets a break before that part. */
const MAX_REFLOW_BYTES = 256 * 1024;
/** A short redraw has this many lines of history, so that a viewer can start to scroll. */
const RECENT_LINES = 60;

const LF = 0x0a;

/**
 * The rows that have scrolled off the screen, kept as the output that draws them, in deflated
 * blocks. That is small, goes to a viewer as it is, and fits any width. Each block and each line
 * starts with the default pen.
 */
export class History {
  #blocks: Block[] = [];
  #blockBytes = 0;
  #open = new ByteBuffer();
  /** Counts every row added, at the width that it had then. */
  #rows = 0;
  /** Null when the next row needs no joint before it. */
  #remainder: Remainder | null = null;

  addRow(line: Line): void {
    if (this.#remainder) writeJoint(this.#open, this.#remainder, line);
    this.#closeFullBlock();
    this.#remainder = writeRow(this.#open, line);
    this.#rows++;
  }

  /** Adds whole lines, each with its CR LF, that take `rows` rows. */
  addLines(bytes: Uint8Array, rows: number): void {
    if (this.#remainder) this.#open.ascii("\r\n");
    this.#remainder = null;
    this.#open.append(bytes);
    this.#rows += rows;
    this.#closeFullBlock();
  }

  get isPacked(): boolean {
    return this.#blocks.at(-1)?.isPacked ?? true;
  }

  /** Deflates the oldest block that needs it. */
  packSome(): void {
    this.#blocks.find((block) => !block.isPacked)?.pack();
  }

  clear(): void {
    this.#blocks = [];
    this.#blockBytes = this.#rows = 0;
    this.#open.take();
    this.#remainder = null;
  }

  /** Whether it has more than its recent lines. */
  get isLong(): boolean {
    return this.#tail(RECENT_LINES, BLOCK_BYTES).bytes < this.#blockBytes + this.#open.length;
  }

  /** Writes all of it or its recent lines, and what leads on to the screen's first row. */
  writeTo(out: ByteBuffer, firstRow: Line, isWhole: boolean): void {
    if (isWhole) {
      out.reserve(this.#blockBytes + this.#open.length + BLOCK_BYTES);
      for (const block of this.#blocks) out.append(block.read());
      out.append(this.#open.view());
    } else for (const part of this.#tail(RECENT_LINES, BLOCK_BYTES).parts) out.append(part);
    if (this.#remainder) writeJoint(out, this.#remainder, firstRow);
  }

  /** Calls `visit` for each row of at least the last `lines` lines, at the width `cols`. */
  visitLast(lines: number, cols: number, visit: (line: Line) => void): void {
    this.#replay(this.#tail(lines, Infinity).parts, cols, visit);
  }

  /** Removes the last `lines` lines, and returns their rows at the width `cols`. */
  takeLast(lines: number, cols: number): Line[] {
    const { parts, bytes } = this.#tail(lines, MAX_REFLOW_BYTES);
    const rows: Line[] = [];
    this.#replay(parts, cols, (line) => rows.push(line.clone()));
    while (this.#open.length <= bytes && this.#blocks.length > 0) this.#reopenBlock();
    this.#open.length -= bytes;
    if (this.#open.length > 0 && this.#open.bytes[this.#open.length - 1] !== LF) {
      this.#open.ascii("\r\n");
    }
    this.#rows = Math.max(this.#rows - rows.length, this.#blocks.at(-1)?.endRow ?? 0);
    this.#remainder = null;
    return rows;
  }

  /** The end of history, from the start of a line or, past `maxBytes`, of a block. */
  #tail(lines: number, maxBytes: number): { parts: Uint8Array[]; bytes: number } {
    const parts: Uint8Array[] = [];
    let bytes = 0;
    let breaks = this.#remainder ? lines : lines + 1;
    for (let i = this.#blocks.length; i >= 0 && breaks > 0 && bytes < maxBytes; i--) {
      const block = i < this.#blocks.length ? this.#blocks[i].read() : this.#open.view();
      let at = block.length;
      while (at > 0 && (block[at - 1] !== LF || --breaks > 0)) at--;
      parts.unshift(block.subarray(at));
      bytes += block.length - at;
    }
    return { parts, bytes };
  }

  #replay(parts: Uint8Array[], cols: number, visit: (line: Line) => void): void {
    if (this.#rows === 0) return;
    const emulator = new Emulator({ cols, rows: 1 }, visit);
    for (const part of parts) emulator.parse(part);
    if (this.#remainder) emulator.parse("\r\n");
    emulator.xterm.dispose();
  }

  #closeFullBlock(): void {
    if (this.#open.length < BLOCK_BYTES) return;
    const blocks = this.#blocks;
    blocks.push(new Block(this.#open.view(), this.#rows));
    this.#blockBytes += this.#open.length;
    this.#open.length = 0;
    while (
      blocks.length > 0 &&
      (this.#rows - blocks[0].endRow >= HISTORY_LINES || this.#blockBytes > MAX_HISTORY_BYTES)
    ) {
      const oldest = blocks.shift()!;
      this.#blockBytes -= oldest.length;
      oldest.free();
    }
  }

  #reopenBlock(): void {
    const bytes = this.#blocks.pop()!.read();
    const rest = this.#open.take();
    this.#blockBytes -= bytes.length;
    this.#open.append(bytes);
    this.#open.append(rest);
  }
}
