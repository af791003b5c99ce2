import { Buffer } from "node:buffer";
import type { Tab } from "../../core/agents/tab.ts";
import type { Changes } from "../../base/async/changes.ts";
import type { Connection } from "../../protocol/connection.ts";
import type { Event, State } from "./api.ts";
import type { ReviewWatch } from "../../features/review/watch.ts";
import type { Attachment } from "../../core/terminal/terminal.ts";

/** Changes that come together go out as one state. */
const STATE_DELAY_MS = 8;
/** Past this the window is not reading, and is sent the newest state once it does. */
const STALLED_BYTES = 16 * 1024 * 1024;

interface FeedSources {
  changes: Changes;
  state(): State;
  hasTerminal(id: string): boolean;
}

/** All that the daemon pushes to one window. */
export class WindowFeed {
  isWatching = false;
  review: ReviewWatch | null = null;
  #watched = Promise.withResolvers<void>();
  #attachments = new Map<string, Attachment>();
  #lastState = "";
  #isDue = false;

  constructor(private connection: Connection, private sources: FeedSources) {
    const stop = sources.changes.listen(() => this.#sendStateSoon());
    connection.socket.on("drain", () => this.#isDue && this.#sendState());
    connection.signal.addEventListener("abort", () => {
      stop();
      this.showReview(null);
      this.isWatching = false;
      for (const terminal of this.#attachments.keys()) this.detach(terminal);
    });
  }

  get watched(): Promise<void> {
    return this.#watched.promise;
  }

  watch(): State {
    const state = this.sources.state();
    this.#lastState = JSON.stringify(state);
    this.isWatching = true;
    this.#watched.resolve();
    return state;
  }

  /** For events that a window can do without. */
  send(event: Event): void {
    if (this.isWatching && !this.#isStalled) this.connection.send(event);
  }

  showReview(review: ReviewWatch | null): void {
    this.review?.close();
    this.review = review;
  }

  attach(tab: Tab): void {
    const terminal = tab.about.id;
    const { connection } = this;
    this.detach(terminal);
    const attachment = tab.terminal.attach({
      reset: (size) => connection.send({ event: "terminal.reset", terminal, ...size }),
      data(bytes) {
        const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
        connection.send({ event: "terminal.data", terminal, data });
      },
    });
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
    const text = JSON.stringify(state);
    if (text !== this.#lastState) this.connection.send({ event: "state", state });
    this.#lastState = text;
  }
}
