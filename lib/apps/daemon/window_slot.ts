import type { Duplex } from "node:stream";
import { deadline } from "../../base/async/deadline.ts";
import { logFailedStart } from "../../base/log.ts";
import { lastWords } from "../../base/text/last_words.ts";
import type { OwnerWindow } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import type { ChildSocket } from "../../os/process/spawn_with_socket.ts";
import type { PushedEvent } from "../../protocol/channel.ts";
import type { Connection } from "../../protocol/connection.ts";
import type { WindowFeed } from "./window_feed.ts";

const OPEN_TIMEOUT_MS = 30_000;

/** Starts a window and returns the socket that only it holds. Rejects if none can open. */
type WindowLauncher = () => ChildSocket | Promise<ChildSocket>;

interface WindowNeeds {
  launch: WindowLauncher;
  /** Serves the socket as the owner's. */
  serve(socket: Duplex): Connection;
  feedFor(connection: Connection): WindowFeed;
}

/** The one window. It counts as open once it watches the state. */
export class WindowSlot implements OwnerWindow {
  #feed: WindowFeed | null = null;
  #opened: Promise<void> | null = null;

  constructor(private host: WindowNeeds) {}

  get isOpen(): boolean {
    return this.#feed?.isWatching ?? false;
  }

  /** For the owner's requests, which come only from an open or opening window. */
  get feed(): WindowFeed {
    if (!this.#feed) throw refusal("window-failed");
    return this.#feed;
  }

  send<Event extends PushedEvent>(event: Event): void {
    this.#feed?.send(event);
  }

  ensureOpen(): Promise<void> {
    return this.#opened ??= this.#open().catch((error) => {
      this.#opened = null;
      throw error;
    });
  }

  /** With a notification's `key`, it goes to what that is about. */
  async openOrRaise(key?: string): Promise<void> {
    if (this.isOpen) this.feed.send({ event: "window.raise" });
    await this.ensureOpen();
    if (key) this.send({ event: "notification.clicked", key });
  }

  async #open(): Promise<void> {
    const socket = await this.host.launch();
    const connection = this.host.serve(socket);
    const feed = this.#feed = this.host.feedFor(connection);
    const failed = () => refusal("window-failed");
    const closed = new Promise<void>((resolve) => {
      connection.signal.addEventListener("abort", () => {
        if (this.#feed === feed) this.#feed = this.#opened = null;
        resolve();
      });
    });
    try {
      await deadline(Promise.race([feed.watched, closed]), OPEN_TIMEOUT_MS, failed);
      if (connection.signal.aborted) throw failed();
    } catch {
      socket.destroy();
      const errors = await socket.errors?.() ?? "";
      logFailedStart("the window", errors);
      throw refusal("window-failed", lastWords(errors));
    }
  }
}
