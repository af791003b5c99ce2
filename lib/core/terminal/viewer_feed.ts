import type { Clock } from "../../base/async/clock.ts";
import { ByteBuffer } from "./byte_buffer.ts";
import type { Size, Viewer } from "./types.ts";

export const MAX_CHUNK_BYTES = 64 * 1024;
/** Live output that a viewer may leave unacknowledged before it is skipped. */
export const MAX_UNACKNOWLEDGED_BYTES = 1024 * 1024;
/** Output that follows other output sooner than this waits, and goes in one piece. */
const COALESCE_MS = 4;
/** The same while the owner types in another terminal, since a window that draws takes no keys. */
const ASIDE_MS = 150;
/** A flood is over when a period of this length brings less than `CALM_BYTES`. */
const CALM_MS = 250;
const CALM_BYTES = 64 * 1024;

interface Redrawable {
  readonly size: Size;
  readonly hasLongHistory: boolean;
  redraw(options: { history: boolean }): Uint8Array;
}

/**
 * Sends one viewer a redraw and then live output, and never waits for it.
 *
 * A viewer that falls too far behind gets nothing until it has acknowledged all that it has, and
 * then a new redraw. While a flood lasts that is a short one. If the viewer wants the history,
 * that follows when it is calm.
 */
export class ViewerFeed {
  #viewer: Viewer;
  #screen: Redrawable;
  #clock: Clock;
  #wantsHistory: boolean;
  #state: "live" | "skipped" | "closed" = "live";
  #pending = new ByteBuffer();
  #unacknowledged = 0;
  /** How much of that is no later than the end of a redraw, which may be of any size. */
  #excused = 0;
  #sentAt = -Infinity;
  #outputAt = -Infinity;
  #recentBytes = 0;
  #cancelSend?: () => void;
  #cancelHistory?: () => void;

  constructor(viewer: Viewer, screen: Redrawable, clock: Clock, { history = true } = {}) {
    this.#clock = clock;
    this.#viewer = viewer;
    this.#screen = screen;
    this.#wantsHistory = history;
    this.#redraw(history);
  }

  /** Takes output that the screen has taken too. */
  add(bytes: Uint8Array): void {
    this.#outputAt = this.#clock.now();
    this.#recentBytes += bytes.length;
    if (this.#state !== "live") return;
    const behind = this.#unacknowledged - this.#excused + this.#pending.length + bytes.length;
    if (behind <= MAX_UNACKNOWLEDGED_BYTES || this.#unacknowledged === 0) {
      this.#pending.append(bytes);
    } else this.#stop("skipped");
  }

  /** Sends what was added: now if the viewer has had a quiet moment, else shortly. */
  sendSoon({ isAside = false } = {}): void {
    if (this.#pending.length === 0) return;
    const ms = isAside ? ASIDE_MS : COALESCE_MS;
    const quiet = this.#clock.now() - this.#sentAt >= ms;
    if (quiet || (!isAside && this.#pending.length >= MAX_CHUNK_BYTES)) this.sendNow();
    else this.#cancelSend ??= this.#clock.after(ms, () => this.sendNow());
  }

  sendNow(): void {
    this.#cancelSend?.();
    this.#cancelSend = undefined;
    if (this.#pending.length === 0) return;
    this.#sentAt = this.#clock.now();
    this.#send(this.#pending.take());
  }

  /** The next output may be the echo of a key, so it will not wait. */
  expectEcho(): void {
    this.#sentAt = -Infinity;
  }

  ack(bytes: number): void {
    this.#unacknowledged = Math.max(0, this.#unacknowledged - bytes);
    this.#excused = Math.max(0, this.#excused - bytes);
    if (this.#state !== "skipped" || this.#unacknowledged > 0) return;
    const calm = this.#clock.now() - this.#outputAt >= CALM_MS;
    this.#state = "live";
    if (!calm && this.#wantsHistory) this.#sendHistoryWhenCalm();
    this.#redraw(calm && this.#wantsHistory);
  }

  close(): void {
    this.#stop("closed");
  }

  #stop(state: "skipped" | "closed"): void {
    this.#state = state;
    this.#pending.take();
    this.#cancelSend?.();
    this.#cancelHistory?.();
    this.#cancelSend = undefined;
  }

  #sendHistoryWhenCalm(): void {
    this.#recentBytes = 0;
    this.#cancelHistory = this.#clock.after(CALM_MS, () => {
      if (this.#recentBytes < CALM_BYTES) this.#redraw(true);
      else this.#sendHistoryWhenCalm();
    });
  }

  #redraw(history: boolean): void {
    const bytes = this.#screen.redraw({ history });
    // The viewer can then find its place again by counting rows from the end.
    this.sendNow();
    this.#excused = this.#unacknowledged + bytes.length;
    const isShort = !history && this.#screen.hasLongHistory;
    this.#viewer.reset({ ...this.#screen.size, bytes: bytes.length, isShort });
    this.#send(bytes);
  }

  #send(bytes: Uint8Array): void {
    this.#unacknowledged += bytes.length;
    for (let at = 0, end; at < bytes.length && this.#state !== "closed"; at = end) {
      end = Math.min(at + MAX_CHUNK_BYTES, bytes.length);
      // xterm.js loses some characters that are split between two writes.
      while (end < bytes.length && end > at + MAX_CHUNK_BYTES - 3 && (bytes[end] & 0xc0) === 0x80) {
        end--;
      }
      this.#viewer.data(bytes.subarray(at, end));
    }
  }
}
