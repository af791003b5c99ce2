import { randomFillSync } from "node:crypto";
import type { Clock } from "../../lib/base/async/clock.ts";
import { MIN_ROOM_BYTES, RESERVE_BYTES, RESERVE_RETRY_MS } from "../limits.ts";

/** Random, so that a file system that compresses gives it real room. */
const NOISE = randomFillSync(new Uint8Array(MIN_ROOM_BYTES));

/**
 * Room on the disk, held as a file. SQLite has to write in order to delete, so on a full disk it
 * could never delete again unless it is given this room.
 */
export class Reserve {
  readonly #size: number;
  #held = false;
  #triedAt = -Infinity;

  /** `used` is the size of the database. The reserve takes at most half of what the two can have. */
  constructor(private readonly file: Deno.FsFile, used: number, private readonly clock: Clock) {
    const free = this.#grow(Math.max(RESERVE_BYTES, 2 * RESERVE_BYTES - used));
    this.#size = Math.min(RESERVE_BYTES, Math.floor((used + free) / 2));
    this.regain();
  }

  get held(): boolean {
    return this.#held;
  }

  release(): void {
    this.file.truncateSync(0);
    this.#held = false;
  }

  /** Takes the room back, if that leaves some to work in. Returns whether it is held. */
  regain(): boolean {
    const now = this.clock.now();
    if (this.#held || Math.abs(now - this.#triedAt) < RESERVE_RETRY_MS) return this.#held;
    this.#triedAt = now;
    return this.#held = this.#fitsWith(Math.max(MIN_ROOM_BYTES, Math.floor(this.#size / 4)), 0);
  }

  /** Whether the disk has room besides the reserve, which must be held. */
  hasRoomBeside(): boolean {
    return this.#fitsWith(MIN_ROOM_BYTES, this.#size);
  }

  #fitsWith(more: number, otherwise: number): boolean {
    const fits = this.#grow(this.#size + more) >= this.#size + more;
    this.file.truncateSync(fits ? this.#size : otherwise);
    return fits;
  }

  /** Returns the size that the file reached. */
  #grow(wanted: number): number {
    let size = this.file.seekSync(0, Deno.SeekMode.End);
    try {
      while (size < wanted) size += this.file.writeSync(NOISE.subarray(0, wanted - size));
    } catch {
      // The disk, or the user's quota, is full.
    }
    return size;
  }
}
