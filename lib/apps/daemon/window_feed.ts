import { Buffer } from "node:buffer";
import type { Changes } from "../../base/async/changes.ts";
import type { Tab } from "../../core/agents/tab.ts";
import type { FeedEntry } from "../../core/store/feed.ts";
import type { Attachment, Redraw } from "../../core/terminal/terminal.ts";
import type { PushedEvent } from "../../protocol/channel.ts";
import type { Connection } from "../../protocol/connection.ts";
import type { State } from "./state.ts";

/** Sent to the window only, once it has asked for `state.watch`. */
export type CoreEvent =
  | { event: "state"; state: State }
  | { event: "feed"; entry: FeedEntry }
  | { event: "window.raise" }
  /** Asks for `view.set` with `inView`. */
  | { event: "view.ask" }
  | { event: "notification.clicked"; key: string }
  /** Clear the terminal and take this size: the `terminal.data` that follows redraws it. */
  | { event: "terminal.reset"; terminal: string } & Redraw
  /** `data` is base64. Acknowledge its decoded length with `terminal.ack` once it is drawn. */
  | { event: "terminal.data"; terminal: string; data: string };

/** Changes that come together go out as one state. */
const STATE_DELAY_MS = 8;
/** Past this the window is not reading, and is sent the newest state once it does. */
const STALLED_BYTES = 16 * 1024 * 1024;

interface FeedSources {
  changes: Changes;
  state(): State;
  hasTerminal(id: string): boolean;
}

/** A window reads its own view back only as it opens, and would draw all again for each switch. */
const newsIn = (state: State) => JSON.stringify({ ...state, selected: null, layout: null });

/** All that the daemon pushes to one window. */
export class WindowFeed {
  isWatching = false;
  #watched = Promise.withResolvers<void>();
  #attachments = new Map<string, Attachment>();
  #lastState = "";
  #isDue = false;

  constructor(private connection: Connection, private sources: FeedSources) {
    const stop = sources.changes.listen(() => this.#sendStateSoon());
    connection.socket.on("drain", () => this.#isDue && this.#sendState());
    connection.signal.addEventListener("abort", () => {
      stop();
      this.isWatching = false;
      for (const terminal of this.#attachments.keys()) this.detach(terminal);
    });
  }

  get watched(): Promise<void> {
    return this.#watched.promise;
  }

  /** A page that was loaded again watches again, and holds none of the last one's terminals. */
  watch(): State {
    for (const terminal of this.#attachments.keys()) this.detach(terminal);
    const state = this.sources.state();
    this.#lastState = newsIn(state);
    this.isWatching = true;
    this.#watched.resolve();
    return state;
  }

  /** For events that a window can do without. */
  send<Event extends PushedEvent>(event: Event): void {
    if (this.isWatching && !this.#isStalled) this.connection.send(event);
  }

  /** A window that attaches again has had all the output that its new redraw holds. */
  attach(tab: Tab, history: boolean): void {
    const terminal = tab.about.id;
    const { connection } = this;
    this.#attachments.get(terminal)?.flush();
    this.detach(terminal);
    // In one write, so that the window paints no frame between a redraw's parts.
    connection.socket.cork();
    queueMicrotask(() => connection.socket.uncork());
    const attachment = tab.terminal.attach({
      reset: (redraw) => connection.send({ event: "terminal.reset", terminal, ...redraw }),
      data(bytes) {
        const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
        connection.send({ event: "terminal.data", terminal, data });
      },
    }, { history });
    this.#attachments.set(terminal, attachment);
  }

  detach(terminal: string): void {
    this.#attachments.get(terminal)?.detach();
    this.#attachments.delete(terminal);
  }

  ack(terminal: string, bytes: number): void {
    this.#attachments.get(terminal)?.ack(bytes);
  }

  get #isStalled(): boolean {
    return this.connection.socket.writableLength > STALLED_BYTES;
  }

  #sendStateSoon(): void {
    if (this.#isDue || !this.isWatching) return;
    this.#isDue = true;
    setTimeout(() => this.#sendState(), STATE_DELAY_MS);
  }

  #sendState(): void {
    if (this.#isStalled) return;
    this.#isDue = false;
    for (const terminal of this.#attachments.keys()) {
      if (!this.sources.hasTerminal(terminal)) this.detach(terminal);
    }
    const state = this.sources.state();
    const text = newsIn(state);
    if (text !== this.#lastState) this.connection.send({ event: "state", state });
    this.#lastState = text;
  }
}
