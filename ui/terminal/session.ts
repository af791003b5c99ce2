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
import { call, tell } from "../link/daemon.ts";
import { dark, fontSize, palette, usesWebgl } from "../model/appearance.ts";
import { isMac, state } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { toBase64 } from "../parts/base64.ts";
import { guardFromHeldKeys } from "../parts/held_keys.ts";
import { enableClipboard } from "./clipboard.ts";
import { guardErase } from "./erase_guard.ts";
import { Feed } from "./feed.ts";
import { InputQueue } from "./input_queue.ts";
import { setInSight } from "./internals.ts";
import { sequenceFor } from "./keys.ts";
import { takeLateKeys } from "./late_keys.ts";
import { enableLinks } from "./links.ts";
import { fontFamily, lineHeight, type Size } from "./metrics.ts";
import { pasteSequence } from "./paste.ts";
import { type Anchor, anchorOf, isScrolledUp, keepingScroll } from "./scroll.ts";
import { shadowIn } from "./shadow.ts";
import { spareRows } from "./spare_rows.ts";
import { takeTypedText } from "./typed_text.ts";

/** Past this much output while hidden, a redraw on return is cheaper than keeping up. */
const MAX_UNSEEN_BYTES = 256 * 1024;

const encoder = new TextEncoder();

export class Session {
  readonly element = document.createElement("div");
  readonly search = new SearchAddon();
  readonly scrolledUp = signal(false);
  readonly xterm = new Terminal({
    allowProposedApi: true,
    scrollback: HISTORY_LINES,
    fontFamily: fontFamily(),
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
  });

  /** That of the terminal that it stands for now. */
  feed!: Feed;

  #fitter = new FitAddon();
  #input!: InputQueue;
  #isShown = signal(false);
  /** Whether xterm.js may still hold the text of its last terminal. */
  #hasChangedHands = false;
  #unseenBytes = 0;
  #order = Promise.resolve();
  #stopStyling: () => void;
  #stopRendering: () => void;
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
    takeLateKeys(xterm);

    xterm.onData((data) => this.#send(encoder.encode(data)));
    xterm.onBinary((data) => this.#send(Uint8Array.from(data, (byte) => byte.charCodeAt(0))));
    xterm.attachCustomKeyEventHandler((event) => this.#passesKey(event));
    xterm.onKey(() => this.feed.anchor = null);
    xterm.onRender(() => {
      this.scrolledUp.value = isScrolledUp(xterm);
      if (this.scrolledUp.peek() && this.isShown) this.feed.withHistory();
    });
    // A drag of the scrollbar keeps the scale that it began with.
    xterm.element!.querySelector(".scrollbar.vertical")!
      .addEventListener("pointerenter", () => this.feed.withHistory());
  }

  get id(): string {
    return this.feed.terminal;
  }

  get isShown(): boolean {
    return this.#isShown.peek();
  }

  /** Makes a new session, or a settled one that has left its terminal, stand for this one. */
  enter(id: string, anchor: Anchor | null): void {
    [this.#hasChangedHands, this.#sent] = [true, null];
    this.feed = new Feed(id, this.xterm, anchor, ({ cols, rows }) => {
      if (cols === this.#sent?.cols && rows === this.#sent.rows) return;
      this.#sent = null;
      this.fit();
    });
    this.#input = new InputQueue((chunk) =>
      call("terminal.input", { terminal: id, data: toBase64(chunk) })
    );
  }

  /** Returns where it was scrolled to. */
  leave(): Anchor | null {
    this.feed.detach();
    return this.feed.anchor ?? anchorOf(this.xterm);
  }

  showIn(parent: HTMLElement): void {
    this.#setShown(true);
    if (this.element.parentElement !== parent) parent.append(this.element);
    this.#unseenBytes = 0;
    const { xterm, feed } = this;
    // The size goes first, so that the daemon draws for it.
    if (!this.#hasChangedHands) {
      this.fit();
      return feed.start(isScrolledUp(xterm));
    }
    // Asked for before the rest of the work, the redraw can come in time for the next frame.
    const size = this.#sendSize();
    feed.start(false);
    this.#hasChangedHands = false;
    xterm.reset();
    // A program sets this through an option, which a reset leaves alone.
    xterm.options.cursorBlink = false;
    if (size) xterm.resize(size.cols, size.rows);
  }

  /** Moves it out of sight. It keeps its layout there, and xterm.js stops drawing. */
  park(): void {
    this.xterm.blur();
    this.#setShown(false);
  }

  /** Takes the size of its pane, unless it is hidden. */
  fit(): void {
    const size = this.#sendSize();
    if (!size) return;
    keepingScroll(this.xterm, () => this.xterm.resize(size.cols, size.rows));
    this.feed.followResize();
  }

  /** Returns its pane's size, if that is news to the daemon. */
  #sendSize(): Size | undefined {
    if (!this.#isShown.peek()) return;
    if (!this.element.clientWidth || !this.element.clientHeight) return;
    const room = this.#fitter.proposeDimensions();
    if (!room || !(room.cols > 1 && room.rows > 1)) return;
    const size = { cols: Math.min(room.cols, MAX_COLS), rows: Math.min(room.rows, MAX_ROWS) };
    if (size.cols === this.#sent?.cols && size.rows === this.#sent.rows) return;
    tell("terminal.resize", { terminal: this.id, ...size });
    return this.#sent = size;
  }

  write(bytes: Uint8Array): void {
    const isUnseen = !this.#isShown.peek() && !this.feed.isRedrawing;
    if (isUnseen && (this.#unseenBytes += bytes.length) > MAX_UNSEEN_BYTES) this.feed.detach();
    else this.feed.write(bytes);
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
    setInSight(this.xterm, isShown);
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
