/** One of the daemon's terminals, drawn by xterm.js. While hidden it keeps up with modest output. */
import { effect, signal, untracked } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebglAddon } from "@xterm/addon-webgl";
import { Terminal } from "@xterm/xterm";
import { HISTORY_LINES, MAX_COLS, MAX_ROWS } from "../../lib/base/limits.ts";
import { capMarks } from "../../lib/core/terminal/cap_marks.ts";
import { silenceQueries } from "../../lib/core/terminal/queries.ts";
import { call, sentence, tell } from "../link/daemon.ts";
import { dark, fontSize, palette, usesWebgl } from "../model/appearance.ts";
import { isMac, state } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { toBase64 } from "../parts/base64.ts";
import { guardFromHeldKeys } from "../parts/held_keys.ts";
import { enableClipboard } from "./clipboard.ts";
import { guardErase } from "./erase_guard.ts";
import { InputQueue } from "./input_queue.ts";
import { sequenceFor } from "./keys.ts";
import { enableLinks } from "./links.ts";
import { fontFamily, lineHeight, type Size } from "./metrics.ts";
import { pasteSequence } from "./paste.ts";
import { type Anchor, anchorOf, isScrolledUp, keepingScroll, scrollToAnchor } from "./scroll.ts";
import { shadowIn } from "./shadow.ts";
import { spareRows } from "./spare_rows.ts";
import { takeTypedText } from "./typed_text.ts";

/** A redraw has no end mark, so it counts as over after this much quiet, or at the latest. */
const REDRAW_QUIET_MS = 80;
const REDRAW_MAX_MS = 2000;
/** Past this much output while hidden, a redraw on return is cheaper than keeping up. */
const MAX_UNSEEN_BYTES = 256 * 1024;
/** CAN ends any sequence that the old stream left open. */
const CANCEL = new Uint8Array([0x18]);

const encoder = new TextEncoder();

export class Session {
  readonly element = document.createElement("div");
  readonly search = new SearchAddon();
  readonly scrolledUp = signal(false);
  readonly failure = signal<string | null>(null);
  readonly xterm = new Terminal({
    allowProposedApi: true,
    scrollback: HISTORY_LINES,
    fontFamily: fontFamily(),
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
  });

  #fitter = new FitAddon();
  #id = "";
  #input!: InputQueue;
  /** Where to scroll once the history has been drawn. */
  #anchor: Anchor | null = null;
  #isAttached = false;
  #isShown = signal(false);
  #unseenBytes = 0;
  #unfinishedWrites = 0;
  #order = Promise.resolve();
  #stopStyling: () => void;
  #stopRendering: () => void;
  #redraw: { until: number; timer?: ReturnType<typeof setTimeout> } | null = null;
  #sent: Size | null = null;

  constructor(parent: HTMLElement) {
    const { xterm } = this;
    this.element.className = "terminal-screen";
    parent.append(this.element);
    for (const addon of [this.#fitter, this.search, new Unicode11Addon()]) xterm.loadAddon(addon);
    xterm.unicode.activeVersion = "11";
    capMarks(xterm);
    this.#stopStyling = this.#followStyle();
    xterm.open(shadowIn(this.element));
    spareRows(xterm);
    this.#stopRendering = effect(() =>
      usesWebgl.value ? untracked(() => this.#useWebgl()) : undefined
    );
    enableLinks(xterm);
    enableClipboard(xterm, this);
    silenceQueries(xterm);
    guardErase(xterm);
    guardFromHeldKeys(this.element, () => xterm.input("\r"));
    takeTypedText(xterm);

    xterm.onData((data) => this.#send(encoder.encode(data)));
    xterm.onBinary((data) => this.#send(Uint8Array.from(data, (byte) => byte.charCodeAt(0))));
    xterm.attachCustomKeyEventHandler((event) => this.#passesKey(event));
    xterm.onKey(() => this.#anchor = null);
    xterm.onRender(() => this.scrolledUp.value = isScrolledUp(xterm));
  }

  get id(): string {
    return this.#id;
  }

  get isShown(): boolean {
    return this.#isShown.peek();
  }

  /** Whether nothing of its last terminal is still on its way to the screen. */
  get isSettled(): boolean {
    return this.#unfinishedWrites === 0;
  }

  /** Makes a new session, or a settled one that has left its terminal, stand for this one. */
  enter(id: string, anchor: Anchor | null): void {
    this.xterm.reset();
    // A program sets this through an option, which a reset leaves alone.
    this.xterm.options.cursorBlink = false;
    [this.#id, this.#anchor, this.#sent] = [id, anchor, null];
    this.#input = new InputQueue((chunk) =>
      call("terminal.input", { terminal: id, data: toBase64(chunk) })
    );
  }

  /** Returns where it was scrolled to. */
  leave(): Anchor | null {
    this.#detach();
    clearTimeout(this.#redraw?.timer);
    this.#redraw = null;
    return this.#anchor ?? anchorOf(this.xterm);
  }

  showIn(parent: HTMLElement): void {
    this.#setShown(true);
    if (this.element.parentElement !== parent) parent.append(this.element);
    this.#unseenBytes = 0;
    // The size goes first, so that the daemon draws for it.
    this.fit();
    if (!this.#isAttached) this.attach();
  }

  /** Moves it out of sight. It keeps its layout there, and xterm.js stops drawing. */
  park(): void {
    this.xterm.blur();
    this.#setShown(false);
  }

  attach(): void {
    this.#isAttached = true;
    this.failure.value = null;
    call("terminal.attach", { terminal: this.id })
      .catch((error) => this.failure.value = sentence(error));
  }

  /** Takes the size of its pane, unless it is hidden or being redrawn. */
  fit(): void {
    if (this.#redraw || !this.#isShown.peek()) return;
    if (!this.element.clientWidth || !this.element.clientHeight) return;
    const room = this.#fitter.proposeDimensions();
    if (!room || !(room.cols > 1 && room.rows > 1)) return;
    const size = { cols: Math.min(room.cols, MAX_COLS), rows: Math.min(room.rows, MAX_ROWS) };
    if (size.cols === this.#sent?.cols && size.rows === this.#sent.rows) return;
    keepingScroll(this.xterm, () => this.xterm.resize(size.cols, size.rows));
    this.#sent = size;
    tell("terminal.resize", { terminal: this.id, ...size });
  }

  /** Takes effect after the output that came before it. */
  reset(size: Size): void {
    this.#write(CANCEL, () => {
      this.#anchor ??= anchorOf(this.xterm);
      this.xterm.reset();
      this.xterm.resize(size.cols, size.rows);
      if (size.cols !== this.#sent?.cols || size.rows !== this.#sent.rows) this.#sent = null;
      clearTimeout(this.#redraw?.timer);
      this.#redraw = { until: performance.now() + REDRAW_MAX_MS };
      this.#awaitRedraw();
    });
  }

  write(bytes: Uint8Array): void {
    if (!this.#isShown.peek() && (this.#unseenBytes += bytes.length) > MAX_UNSEEN_BYTES) {
      return this.#detach();
    }
    this.#write(bytes, () => {
      tell("terminal.ack", { terminal: this.id, bytes: bytes.length });
      if (this.#redraw && performance.now() < this.#redraw.until) this.#awaitRedraw();
    });
  }

  /** Keys that are pressed while the clipboard is being read come after its text. */
  paste(text: string | Promise<string>): void {
    this.xterm.clearSelection();
    this.xterm.scrollToBottom();
    this.#send(
      Promise.resolve(text).then((text) =>
        encoder.encode(pasteSequence(text, this.xterm.modes.bracketedPasteMode))
      ),
    );
  }

  dispose(): void {
    this.#stopStyling();
    this.#stopRendering();
    this.xterm.dispose();
    this.element.remove();
  }

  #setShown(isShown: boolean): void {
    this.#isShown.value = isShown;
    this.element.setAttribute("aria-hidden", `${!isShown}`);
    this.xterm.textarea!.tabIndex = isShown ? 0 : -1;
  }

  #detach(): void {
    if (this.#isAttached) tell("terminal.detach", { terminal: this.id });
    this.#isAttached = false;
  }

  #write(bytes: Uint8Array, done: () => void): void {
    this.#unfinishedWrites++;
    this.xterm.write(bytes, () => {
      this.#unfinishedWrites--;
      done();
    });
  }

  #awaitRedraw(): void {
    if (!this.#redraw) return;
    clearTimeout(this.#redraw.timer);
    this.#redraw.timer = setTimeout(() => {
      const { until } = this.#redraw!;
      const found = !this.#anchor || scrollToAnchor(this.xterm, this.#anchor);
      // The lines to scroll to may be in a part of the history that is still to come.
      if (!found && performance.now() < until) return this.#awaitRedraw();
      this.#anchor = null;
      this.#redraw = null;
      this.fit();
    }, REDRAW_QUIET_MS);
  }

  #send(bytes: Uint8Array | Promise<Uint8Array>): void {
    const input = this.#input;
    this.#order = this.#order.then(async () => {
      if (!input.push(await bytes)) note("That is too much to paste. The limit is 16 MB.");
    });
  }

  #passesKey(event: KeyboardEvent): boolean {
    const sequence = event.type === "keydown" && sequenceFor(event, isMac.value);
    if (!sequence) return true;
    event.preventDefault();
    this.xterm.input(sequence);
    return false;
  }

  #followStyle(): () => void {
    const { options } = this.xterm;
    const stops = [
      effect(() => {
        const ink = palette.value.foreground;
        options.theme = {
          ...palette.value,
          scrollbarSliderBackground: `${ink}2a`,
          scrollbarSliderHoverBackground: `${ink}50`,
          scrollbarSliderActiveBackground: `${ink}70`,
        };
        // Most programs choose their colours for a dark background.
        options.minimumContrastRatio = dark.value ? 1 : 4.5;
      }),
      effect(() => {
        options.fontSize = fontSize.value;
        options.lineHeight = lineHeight();
        if (this.xterm.element) this.fit();
      }),
      // A hidden one would save up its output, and read it out even as another agent's terminal.
      effect(() => {
        options.screenReaderMode = this.#isShown.value && state.value.assistiveGrants;
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }

  /** Without WebGL, or once its context is lost, xterm.js draws with ordinary elements. */
  #useWebgl(): (() => void) | undefined {
    try {
      const webgl = new WebglAddon();
      webgl.onContextLoss(() => webgl.dispose());
      this.xterm.loadAddon(webgl);
      return () => {
        webgl.dispose();
        spareRows(this.xterm);
      };
    } catch {
      return;
    }
  }
}
