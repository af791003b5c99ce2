import { systemClock } from "../../base/async/clock.ts";
import { MAX_COLS, MAX_ROWS } from "../../base/limits.ts";
import { reportFaults } from "./report_faults.ts";
import { Framer } from "./framer.ts";
import { InputQueue } from "./input_queue.ts";
import { Pty } from "./pty.ts";
import { Screen } from "./screen.ts";
import { isTypingElsewhere } from "./turns.ts";
import type { Answerers, Attachment, Exit, Program, Redraw, Row, Size, Viewer } from "./types.ts";
import { ViewerFeed } from "./viewer_feed.ts";

export type { Attachment, Exit, Redraw, Row, Size, Viewer };

export interface TerminalOptions extends Program, Answerers {
  size: Size;
  /** Called after each batch of output has reached the screen. */
  onOutput?: () => void;
}

/** xterm.js needs room for a wide character. */
const MIN_COLS = 2;
/** The time between deflating one block of history and the next. */
const PACK_MS = 4;
/** With more output than this in that time, a block is dropped too soon to be worth deflating. */
const FLOOD_BYTES = 4096;

/** A program on a PTY, with its screen and history. docs/terminals.md says how the parts fit. */
export class Terminal {
  readonly pid: number;
  /** Resolves after the last output is on the screen, even if a leftover process holds the PTY. */
  readonly exited: Promise<Exit>;
  #pty: Pty;
  #input = new InputQueue((bytes) => this.#pty.writeSome(bytes));
  #framer = new Framer(() => this.#size.rows);
  /** Null once disposed. */
  #screen: Screen | null;
  #feeds = new Set<ViewerFeed>();
  #size: Size;
  #running = true;
  #cancelPacking?: () => void;
  #bytesRead = 0;

  /** Throws if the program cannot start, and then leaves nothing behind. */
  constructor(options: TerminalOptions) {
    const { onOutput } = options;
    this.#size = withinLimits(options.size);
    this.#screen = new Screen(this.#size, options, (text) => this.#input.answer(text));
    this.#pty = new Pty(options, this.#size, {
      data: (bytes) => {
        this.#bytesRead += bytes.length;
        const framed = this.#framer.push(bytes);
        reportFaults(() => this.#screen?.write(framed));
        for (const feed of this.#feeds) feed.add(framed);
      },
      pause: () => {
        const isAside = isTypingElsewhere(this.pid);
        for (const feed of this.#feeds) reportFaults(() => feed.sendSoon({ isAside }));
        this.#packSoon();
        if (this.#screen && onOutput) reportFaults(onOutput);
      },
    });
    this.pid = this.#pty.pid;
    this.exited = this.#pty.exited.then((exit) => {
      this.#running = false;
      this.#input.close();
      for (const feed of this.#feeds) reportFaults(() => feed.sendNow());
      return exit;
    });
  }

  /** True until `exited` resolves. */
  get running(): boolean {
    return this.#running;
  }

  /** While it runs, what any program writes to this path shows in it. */
  get device(): string {
    return this.#pty.device;
  }

  get size(): Size {
    return { ...this.#size };
  }

  get bracketedPaste(): boolean {
    return this.#screen?.bracketedPaste ?? false;
  }

  get wantsFocusReports(): boolean {
    return this.#screen?.wantsFocusReports ?? false;
  }

  get cursor(): { x: number; y: number } {
    return this.#screen?.cursor ?? { x: 0, y: 0 };
  }

  /**
   * Queues `bytes` at once, in call order. Resolves when the kernel has them all or the terminal
   * has ended. Throws a `RangeError`, and queues nothing, past `MAX_QUEUED_INPUT_BYTES`.
   */
  write(bytes: Uint8Array): Promise<void> {
    for (const feed of this.#feeds) feed.expectEcho();
    return this.#input.input(bytes);
  }

  /** For when `dark` has changed. */
  reportTheme(): void {
    if (this.#running) this.#screen?.reportTheme();
  }

  /** Viewers are not reset: each resizes its own terminal first. */
  resize(size: Size): void {
    this.#size = withinLimits(size);
    for (const feed of this.#feeds) feed.sendNow();
    this.#screen?.resize(this.#size);
    this.#pty.resize(this.#size);
    this.#packSoon();
  }

  /**
   * Resets `viewer` and redraws it before returning, then sends live output. Works after exit.
   * Without `history`, its redraws are short.
   */
  attach(viewer: Viewer, { history = true } = {}): Attachment {
    if (!this.#screen) {
      viewer.reset({ ...this.size, bytes: 0, isShort: false });
      return { ack() {}, flush() {}, detach() {} };
    }
    const feed = new ViewerFeed(viewer, this.#screen, systemClock, { history });
    this.#feeds.add(feed);
    return {
      ack: (bytes) => feed.ack(bytes),
      flush: () => feed.sendNow(),
      detach: () => {
        feed.close();
        this.#feeds.delete(feed);
      },
    };
  }

  /** The visible screen, current with every byte read so far. */
  rows(): Row[] {
    return this.#screen?.rows() ?? [];
  }

  /** The screen without trailing blank rows, or the last `lines` rows of history and that. */
  text(lines?: number): string {
    return this.#screen?.text(lines) ?? "";
  }

  /** Frees the screen and history, and hangs up if the program still runs. It kills nothing. */
  dispose(): void {
    for (const feed of this.#feeds) feed.close();
    this.#feeds.clear();
    this.#input.close();
    this.#pty.close();
    this.#screen?.dispose();
    this.#screen = null;
    this.#cancelPacking?.();
  }

  #packSoon(): void {
    if (this.#cancelPacking || !this.#screen || this.#screen.isPacked) return;
    const before = this.#bytesRead;
    this.#cancelPacking = systemClock.after(PACK_MS, () => {
      this.#cancelPacking = undefined;
      if (this.#bytesRead - before < FLOOD_BYTES) this.#screen?.packSome();
      this.#packSoon();
    });
  }
}

function withinLimits({ cols, rows }: Size): Size {
  return {
    cols: Math.min(MAX_COLS, Math.max(MIN_COLS, Math.floor(cols) || 0)),
    rows: Math.min(MAX_ROWS, Math.max(1, Math.floor(rows) || 0)),
  };
}
