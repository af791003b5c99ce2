import { HISTORY_LINES } from "../../base/limits.ts";
import { answerQueries } from "./answers.ts";
import { History } from "./history.ts";
import { PlainLines } from "./plain_lines.ts";
import { redraw } from "./redraw.ts";
import { brightText, rowText } from "./row_text.ts";
import type { Answerers, Row, Size } from "./types.ts";
import { Emulator } from "./xterm_internals.ts";

const LF = 0x0a;
/** With so much plain output waiting, the lines that have scrolled away go to history. */
const MAX_WAITING_BYTES = 8 * 1024;

/** What a program has drawn: its screen, in an emulator, and its history. */
export class Screen {
  /** Tells the program of a new theme, if it has asked to know. */
  readonly reportTheme: () => void;
  #history = new History();
  #emulator: Emulator;
  #plain = new PlainLines();
  /** Whether output goes to `#plain`. The emulator is then behind, until `#current` is called. */
  #deferring = false;

  /** `answer` gets the replies to the program's queries. */
  constructor(size: Size, answerers: Answerers, answer: (text: string) => void) {
    this.#emulator = new Emulator(size, (line) => this.#history.addRow(line));
    this.#emulator.onEraseHistory(() => this.#history.clear());
    this.reportTheme = answerQueries(this.#emulator.xterm, answerers, answer);
  }

  get size(): Size {
    const { cols, rows } = this.#emulator.xterm;
    return { cols, rows };
  }

  get bracketedPaste(): boolean {
    return this.#emulator.xterm.modes.bracketedPasteMode;
  }

  get wantsFocusReports(): boolean {
    return this.#emulator.xterm.modes.sendFocusMode;
  }

  get cursor(): { x: number; y: number } {
    const { cols, buffer: { active } } = this.#current().xterm;
    return { x: Math.min(active.cursorX, cols - 1), y: active.cursorY };
  }

  /** Takes output from a `Framer`. Any query in it is answered before this returns. */
  write(bytes: Uint8Array): void {
    if (!this.#deferring) {
      const lineEnd = bytes.indexOf(LF) + 1;
      if (lineEnd === 0) return this.#emulator.parse(bytes);
      this.#emulator.parse(bytes.subarray(0, lineEnd));
      bytes = bytes.subarray(lineEnd);
      if (!this.#emulator.isAtFreshLine()) return this.#emulator.parse(bytes);
      this.#deferring = true;
    }
    if (!this.#plain.add(bytes, this.#emulator.xterm.cols)) this.#current();
    else if (this.#plain.byteLength >= MAX_WAITING_BYTES) this.#skipScrolledLines();
  }

  resize(size: Size): void {
    const emulator = this.#current();
    const { cols, rows } = this.size;
    if (size.cols === cols && size.rows === rows) return;
    // A viewer may pull a screenful back from its scrollback, and this screen must do the same.
    emulator.resize(size, this.#history.takeLast(size.rows + 1, cols));
  }

  /** Whether a redraw without `history` leaves any out. */
  get hasLongHistory(): boolean {
    this.#current();
    return this.#history.isLong;
  }

  /**
   * The output that makes a freshly reset terminal of this size the same as this one. Without
   * `history` it has only the last lines of that.
   */
  redraw({ history }: { history: boolean }): Uint8Array {
    return redraw(this.#current(), this.#history, history);
  }

  rows(): Row[] {
    return this.#current().lines().map((line) => ({
      text: rowText(line),
      bright: brightText(line),
    }));
  }

  text(lines?: number): string {
    const screen = this.#current().lines().map(rowText);
    while (screen.at(-1) === "") screen.pop();
    if (lines === undefined) return screen.join("\n");
    const above: string[] = [];
    const wanted = Math.min(lines - screen.length, HISTORY_LINES);
    if (wanted <= 0) return screen.slice(screen.length - lines).join("\n");
    this.#history.visitLast(wanted, this.size.cols, (line) => above.push(rowText(line)));
    return [...above.slice(-wanted), ...screen].join("\n");
  }

  /** Until it is, `packSome` makes history smaller. */
  get isPacked(): boolean {
    return this.#history.isPacked;
  }

  packSome(): void {
    this.#history.packSome();
  }

  dispose(): void {
    this.#history.clear();
    this.#emulator.xterm.dispose();
  }

  /** The emulator, with all output so far in it. */
  #current(): Emulator {
    if (this.#deferring) {
      this.#deferring = false;
      this.#skipScrolledLines();
      this.#emulator.parse(this.#plain.take());
    }
    return this.#emulator;
  }

  /** Moves plain lines straight to history, if a screenful of others follows them. */
  #skipScrolledLines(): void {
    const count = this.#plain.lineCount - this.size.rows;
    if (count <= 0) return;
    this.#plain.shift(count, (bytes, height) => {
      this.#emulator.skipRows(height);
      this.#history.addLines(bytes, height);
    });
  }
}
