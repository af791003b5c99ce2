/**
 * inotify(7), through libc. `Deno.watchFs` cannot add to a watch, blocks while it makes one, and
 * compares each event with every watched path.
 */
import { delay } from "../../base/async/deadline.ts";
import { giveWay } from "../../base/async/give_way.ts";
import { closeDescriptor, ENDED, openPipe, readSome } from "./descriptors.ts";
import { errno } from "./errno.ts";
import { LIBC_PATH } from "./libc_path.ts";

export const IN = {
  MODIFY: 0x2,
  ATTRIB: 0x4,
  MOVED_FROM: 0x40,
  MOVED_TO: 0x80,
  CREATE: 0x100,
  DELETE: 0x200,
  MOVE_SELF: 0x800,
  Q_OVERFLOW: 0x4000,
  IGNORED: 0x8000,
  ONLYDIR: 0x1000000,
  DONT_FOLLOW: 0x2000000,
  EXCL_UNLINK: 0x4000000,
  ISDIR: 0x40000000,
};
const WANTED = IN.MODIFY | IN.ATTRIB | IN.MOVED_FROM | IN.MOVED_TO | IN.CREATE | IN.DELETE |
  IN.MOVE_SELF | IN.ONLYDIR | IN.EXCL_UNLINK;
const NONBLOCK_AND_CLOEXEC = 0o4000 | 0o2000000;
const POLLIN = 1;
/** ENOENT, EACCES and ENOTDIR. */
const NOTHING_TO_SEE = [2, 13, 20];
const HEADER_BYTES = 16;
const READ_BYTES = 16 * 1024;
/** Lets a burst of events gather. */
const BETWEEN_READS_MS = 10;

export interface InotifyEvent {
  id: number;
  mask: number;
  /** Empty if it is about the watched folder itself. */
  name: string;
}

export interface Inotify {
  /** The watch's id. Null if no readable folder is there. It throws if the system has no room. */
  add(folder: string, options: { followsLink: boolean }): number | null;
  remove(id: number): void;
  close(): void;
}

type Listener = { event(event: InotifyEvent): void; failed(): void };

/** Call it while FFI is allowed. What it returns throws if the system has no room. */
export function inotifyOpener(): (listener: Listener) => Inotify {
  const libc = Deno.dlopen(LIBC_PATH, {
    inotify_init1: { parameters: ["i32"], result: "i32" },
    inotify_add_watch: { parameters: ["i32", "buffer", "u32"], result: "i32" },
    inotify_rm_watch: { parameters: ["i32", "i32"], result: "i32" },
    poll: { parameters: ["buffer", "u64", "i32"], result: "i32", nonblocking: true },
    // It waits while the kernel frees each watch.
    close: { parameters: ["i32"], result: "i32", nonblocking: true },
  }).symbols;
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

  function* eventsIn(bytes: Uint8Array): Generator<InotifyEvent> {
    const view = new DataView(bytes.buffer);
    for (let at = 0; at < bytes.length;) {
      const [id, mask] = [view.getInt32(at, true), view.getUint32(at + 4, true)];
      const end = at + HEADER_BYTES + view.getUint32(at + 12, true);
      const padded = bytes.subarray(at + HEADER_BYTES, end);
      yield { id, mask, name: decoder.decode(padded.subarray(0, padded.indexOf(0))) };
      at = end;
    }
  }

  return (listener) => {
    // Closing its other end ends the wait for events.
    const wake = openPipe();
    const fd = libc.inotify_init1(NONBLOCK_AND_CLOEXEC);
    if (fd < 0) {
      const error = new Error(`inotify_init1 failed with errno ${errno[0]}`);
      [wake.read, wake.write].forEach(closeDescriptor);
      throw error;
    }
    let isClosed = false;

    async function listen(): Promise<void> {
      const buffer = new Uint8Array(READ_BYTES);
      while (!isClosed) {
        const count = readSome(fd, buffer);
        if (count === ENDED) {
          close();
          listener.failed();
        } else if (count > 0) {
          for (const event of eventsIn(buffer.subarray(0, count))) listener.event(event);
          await (count > READ_BYTES / 2 ? giveWay() : delay(BETWEEN_READS_MS));
        } else await libc.poll(Int32Array.of(fd, POLLIN, wake.read, POLLIN), 2n, -1);
      }
      closeDescriptor(wake.read);
      await libc.close(fd);
    }

    function close(): void {
      if (!isClosed) closeDescriptor(wake.write);
      isClosed = true;
    }

    listen();
    return {
      add(folder, { followsLink }) {
        if (isClosed) return null;
        const mask = followsLink ? WANTED : WANTED | IN.DONT_FOLLOW;
        const id = libc.inotify_add_watch(fd, encoder.encode(`${folder}\0`), mask);
        if (id >= 0) return id;
        if (NOTHING_TO_SEE.includes(errno[0])) return null;
        throw new Error(`inotify_add_watch failed with errno ${errno[0]}`);
      },
      remove: (id) => void (isClosed || libc.inotify_rm_watch(fd, id)),
      close,
    };
  };
}
