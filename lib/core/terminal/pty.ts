import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ReadStream } from "node:tty";
import nodePty from "node-pty";
import { requireDescriptors } from "../../base/trouble.ts";
import {
  closeDescriptor,
  closeOnExec,
  duplicate,
  ENDED,
  readSome,
  writeSome,
} from "../../os/platform/descriptors.ts";
import { whyNoFork } from "../../os/platform/errno.ts";
import { checkProgram } from "./check_program.ts";
import { holdSpawnHelper } from "./spawn_helper.ts";
import { takeTurn } from "./turns.ts";
import type { Exit, Program, Size } from "./types.ts";

/** The turn is checked after each read, so a read is small. Linux gives no more at once anyway. */
const READ_BYTES = 4096;
/** More than a kernel buffers. It ends the last read when a leftover process goes on printing. */
const MAX_LAST_OUTPUT_BYTES = 256 * 1024;
/** No terminal takes the last of these. Answering callers, git and stopping agents need them. */
const SPARE_DESCRIPTORS = 40;

/**
 * node-pty's binding. Its wrapper cannot write under Deno, reads without ever yielding to other
 * work, and gives up on unread output 200 ms after an exit.
 */
interface Binding {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helper: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

const binding = (nodePty as unknown as { native: Binding }).native;

/** macOS starts programs through this executable, which lies beside the loaded binding. */
const spawnHelper = holdSpawnHelper(join(
  dirname(
    Object.keys(createRequire(import.meta.url).cache).find((path) => path.endsWith("/pty.node")) ??
      "",
  ),
  "spawn-helper",
));

/** Every PTY reads into this, since each read is consumed before the next. */
const readBuffer = new Uint8Array(READ_BYTES);

export interface Reader {
  /** `bytes` is valid only during the call. */
  data(bytes: Uint8Array): void;
  /** Follows each run of `data` calls. */
  pause(): void;
}

/** A program on a pseudo-terminal. */
export class Pty {
  readonly pid: number;
  /** The path of the program's side. */
  readonly device: string;
  /** Resolves once the program is reaped, its output is read and the descriptors are closed. */
  readonly exited: Promise<Exit>;
  #reader: Reader;
  #stream: ReadStream;
  /**
   * The stream closes its own descriptor when the program closes its last one. This copy keeps
   * that from hanging up on a program that has yet to exit.
   */
  #fd: number | null;

  constructor(program: Program, size: Size, reader: Reader) {
    checkProgram(program);
    requireDescriptors(SPARE_DESCRIPTORS);
    const exit = Promise.withResolvers<Exit>();
    const { fd, pid, pty } = fork(program, size, exit.resolve);
    this.pid = pid;
    this.device = pty;
    this.#reader = reader;
    this.#fd = null;
    try {
      closeOnExec(fd);
      this.#fd = duplicate(fd);
      const onread = { buffer: readBuffer, callback: (count: number) => this.#takeTurn(count) };
      this.#stream = new ReadStream(fd, { onread } as object);
    } catch (error) {
      Deno.kill(pid, "SIGKILL");
      closeDescriptor(fd);
      if (this.#fd !== null) closeDescriptor(this.#fd);
      throw error;
    }
    const closed = new Promise((resolve) => this.#stream.once("close", resolve));
    // Linux reports the end of output as EIO.
    this.#stream.on("error", () => {}).resume();
    this.exited = exit.promise.then(async (status) => {
      let total = 0;
      for (let count; total < MAX_LAST_OUTPUT_BYTES && (count = this.#read()) > 0;) total += count;
      if (total > 0) reader.pause();
      this.close();
      await closed;
      return status;
    });
  }

  /** Returns how many bytes the kernel took, or `ENDED`. */
  writeSome(bytes: Uint8Array): number {
    return this.#fd === null ? ENDED : writeSome(this.#fd, bytes);
  }

  resize({ cols, rows }: Size): void {
    if (this.#fd !== null) binding.resize(this.#fd, cols, rows, 0, 0);
  }

  /** Hangs up. */
  close(): void {
    if (this.#fd === null) return;
    closeDescriptor(this.#fd);
    this.#fd = null;
    this.#stream.destroy();
  }

  /** Returns false to stop the stream, which would otherwise read for as long as there is output. */
  #takeTurn(count: number): boolean {
    if (this.#fd === null) return false;
    this.#reader.data(readBuffer.subarray(0, count));
    takeTurn(
      this.pid,
      () => this.#read() > 0,
      () => this.#stream.destroyed || this.#stream.resume(),
    );
    this.#reader.pause();
    return false;
  }

  #read(): number {
    const count = this.#fd === null ? ENDED : readSome(this.#fd, readBuffer);
    if (count > 0) this.#reader.data(readBuffer.subarray(0, count));
    return count;
  }
}

function fork(program: Program, { cols, rows }: Size, onExit: (exit: Exit) => void) {
  const { file, args, cwd } = program;
  const env = Object.entries({ TERM: "xterm-256color", ...program.env, PWD: cwd })
    .map((pair) => pair.join("="));
  const helper = spawnHelper();
  const exited = (code: number, signal: number) => onExit({ code, signal });
  try {
    return binding.fork(file, args, env, cwd, cols, rows, -1, -1, true, helper, exited);
  } catch (error) {
    throw whyNoFork() ?? error;
  }
}
