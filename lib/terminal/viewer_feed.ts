import { ByteBuffer } from "./byte_buffer.ts";
import type { Size, Viewer } from "./types.ts";

export const MAX_CHUNK_BYTES = 64 * 1024;
/** Live output that a viewer may leave unacknowledged before it is skipped. */
export const MAX_UNACKNOWLEDGED_BYTES = 1024 * 1024;
/** Output that follows other output sooner than this waits, and goes in one piece. */
const COALESCE_MS = 4;
/** A flood is over when a period of this length brings less than `CALM_BYTES`. */
const CALM_MS = 250;
const CALM_BYTES = 64 * 1024;

export interface Redrawable {
  readonly size: Size;
  redraw(options: { history: boolean }): Uint8Array;
}

/**
 * Sends one viewer a redraw and then live output, and never waits for it.
 *
 * A viewer that falls too far behind gets nothing until it has acknowledged all that it has, and
 * then a new redraw. While a flood lasts that is the screen alone; history follows when it is calm.
 */
export class ViewerFeed {
  #viewer: Viewer;
  #screen: Redrawable;
  #state: "live" | "skipped" | "closed" = "live";
  #pending = new ByteBuffer();
  #unacknowledged = 0;
  /** How much of that is no later than the end of a redraw, which may be of any size. */
  #excused = 0;
  #sentAt = -Infinity;
  #outputAt = -Infinity;
  #recentBytes = 0;
  #sendTimer?: ReturnType<typeof setTimeout>;
  #calmTimer?: ReturnType<typeof setTimeout>;

  constructor(viewer: Viewer, screen: Redrawable) {
    this.#viewer = viewer;
    this.#screen = screen;
    this.#redraw(true);
  }

  /** Takes output that the screen has taken too. */
  add(bytes: Uint8Array): void {
    this.#outputAt = performance.now();
    this.#recentBytes += bytes.length;
    if (this.#state !== "live") return;
    const behind = this.#unacknowledged - this.#excused + this.#pending.length + bytes.length;
    if (behind <= MAX_UNACKNOWLEDGED_BYTES || this.#unacknowledged === 0) {
      this.#pending.append(bytes);
    } else this.#stop("skipped");
  }

  /** Sends what was added: now if the viewer has had a quiet moment, else shortly. */
  sendSoon(): void {
    if (this.#pending.length === 0) return;
    const wait = this.#sentAt + COALESCE_MS - performance.now();
    if (wait <= 0 || this.#pending.length >= MAX_CHUNK_BYTES) this.sendNow();
    else this.#sendTimer ??= setTimeout(() => this.sendNow(), wait);
  }

  sendNow(): void {
    clearTimeout(this.#sendTimer);
    this.#sendTimer = undefined;
    if (this.#pending.length === 0) return;
    this.#sentAt = performance.now();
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
    const calm = performance.now() - this.#outputAt >= CALM_MS;
    this.#state = "live";
    if (!calm) this.#sendHistoryWhenCalm();
    this.#redraw(calm);
  }

  close(): void {
    this.#stop("closed");
  }

  #stop(state: "skipped" | "closed"): void {
    this.#state = state;
    this.#pending.take();
    clearTimeout(this.#sendTimer);
    clearTimeout(this.#calmTimer);
    this.#sendTimer = undefined;
  }

  #sendHistoryWhenCalm(): void {
    this.#recentBytes = 0;
    this.#calmTimer = setTimeout(() => {
      if (this.#recentBytes < CALM_BYTES) this.#redraw(true);
      else this.#sendHistoryWhenCalm();
    }, CALM_MS);
  }

  #redraw(history: boolean): void {
    const bytes = this.#screen.redraw({ history });
    this.#pending.take();
    this.#excused = this.#unacknowledged + bytes.length;
    this.#viewer.reset(this.#screen.size);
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
