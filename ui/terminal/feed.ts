import { signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import type { Redraw } from "../../lib/core/terminal/types.ts";
import { call, sentence, tell } from "../link/daemon.ts";
import { hurryNextWrite, keepingPlace, parseNow } from "./internals.ts";
import { type Anchor, anchorOf, scrollToAnchor } from "./scroll.ts";

/** CAN ends any sequence that the old stream left open. */
const CANCEL = new Uint8Array([0x18]);

/**
 * One terminal's output, from the daemon into an xterm.js. It starts with a short redraw, and asks
 * for a whole one when something needs the older history. A redraw is drawn in one step, so that
 * nothing ever sees a part of it.
 */
export class Feed {
  readonly failure = signal<string | null>(null);
  /** Where to scroll once the history has been drawn. */
  anchor: Anchor | null;

  #isAttached = false;
  #wantsHistory = false;
  /** How much of the terminal xterm.js has, and keeps up with. */
  #drawn: "nothing" | "short" | "whole" = "nothing";
  #arriving: { redraw: Redraw; chunks: Uint8Array[]; missing: number } | null = null;
  /** Not null while a whole redraw is on its way. */
  #jobs: (() => void)[] | null = null;
  #unfinishedWrites = 0;

  constructor(
    readonly terminal: string,
    private xterm: Terminal,
    anchor: Anchor | null,
    private onRedraw: (redraw: Redraw) => void,
  ) {
    this.anchor = anchor;
  }

  /** Whether nothing is still on its way to the screen. */
  get isSettled(): boolean {
    return this.#unfinishedWrites === 0;
  }

  get isRedrawing(): boolean {
    return this.#arriving !== null;
  }

  /** For when it comes into view. */
  start(isScrolledUp: boolean): void {
    if (isScrolledUp || this.anchor || this.xterm.options.screenReaderMode) this.withHistory();
    if (!this.#isAttached) this.attach();
  }

  attach(): void {
    this.#isAttached = true;
    this.#wantsHistory = this.#jobs !== null;
    this.failure.value = null;
    call("terminal.attach", { terminal: this.terminal, history: this.#wantsHistory })
      .catch((error) => this.failure.value = sentence(error));
  }

  detach(): void {
    if (this.#isAttached) tell("terminal.detach", { terminal: this.terminal });
    this.#isAttached = false;
    this.#drawn = "nothing";
    this.#arriving = this.#jobs = null;
  }

  /** A resize can bring rows of history back to the screen, and only the daemon has them all. */
  followResize(): void {
    if (this.#isAttached && this.#drawn !== "whole" && !this.#jobs) this.attach();
  }

  /** Runs `job` once xterm.js has the whole history, which may be at once. */
  withHistory(job?: () => void): void {
    if (this.#drawn !== "whole" && !this.#jobs) {
      this.#jobs = [];
      this.attach();
    }
    if (job) this.inTurn(job);
  }

  /** Runs `job` after those that wait for the history. */
  inTurn(job: () => void): void {
    if (this.#jobs) this.#jobs.push(job);
    else job();
  }

  reset(redraw: Redraw): void {
    if (!this.#isAttached) return;
    this.#arriving = { redraw, chunks: [], missing: redraw.bytes };
    this.#drawIfArrived();
  }

  write(bytes: Uint8Array): void {
    if (!this.#isAttached) return;
    if (!this.#arriving) return this.#queue(bytes, () => this.#ack(bytes.length));
    this.#arriving.chunks.push(bytes);
    this.#arriving.missing -= bytes.length;
    this.#drawIfArrived();
  }

  /** It takes effect after the output that came before it. */
  #drawIfArrived(): void {
    const { redraw, chunks, missing } = this.#arriving!;
    if (missing > 0) return;
    this.#arriving = null;
    hurryNextWrite(this.xterm);
    this.#queue(CANCEL, () => {
      if (!this.#isAttached) return;
      this.#draw(redraw, chunks);
      this.#ack(redraw.bytes);
      this.#drawn = redraw.isShort ? "short" : "whole";
      this.onRedraw(redraw);
      if (!redraw.isShort) this.#runJobs();
      else if (this.anchor && !this.#wantsHistory) this.withHistory();
    });
  }

  #draw({ cols, rows, isShort }: Redraw, chunks: Uint8Array[]): void {
    const { xterm } = this;
    const draw = () => {
      xterm.reset();
      xterm.resize(cols, rows);
      for (const chunk of chunks) parseNow(xterm, chunk);
    };
    const inView = anchorOf(xterm);
    const onlyAdds = this.#drawn === "short" && !isShort && cols === xterm.cols &&
      rows === xterm.rows;
    const anchor = inView ?? this.anchor;
    this.anchor = isShort ? anchor : null;
    if (onlyAdds && anchor === inView) return keepingPlace(xterm, draw);
    draw();
    if (anchor && !isShort) scrollToAnchor(xterm, anchor);
  }

  #runJobs(): void {
    const jobs = this.#jobs ?? [];
    this.#jobs = null;
    // A fault in one must not stop xterm.js, whose queue this runs in.
    for (const job of jobs) Promise.try(job).catch(reportError);
  }

  #ack(bytes: number): void {
    tell("terminal.ack", { terminal: this.terminal, bytes });
  }

  #queue(bytes: Uint8Array, done: () => void): void {
    this.#unfinishedWrites++;
    this.xterm.write(bytes, () => {
      this.#unfinishedWrites--;
      done();
    });
  }
}
