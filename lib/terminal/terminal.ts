import { spawn } from "node-pty";
import headless from "@xterm/headless";
import { SerializeAddon } from "@xterm/addon-serialize";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { HISTORY_LINES } from "../limits.ts";
import { ENDED, writeSome } from "../platform/descriptors.ts";

export interface Size {
  cols: number;
  rows: number;
}
export interface Exit {
  code: number;
  signal: number;
}
export interface Viewer {
  reset(size: Size): void;
  data(bytes: Uint8Array): void;
}
export interface Attachment {
  ack(bytes: number): void;
  detach(): void;
}
export interface TerminalOptions {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  size: Size;
  dark?: () => boolean;
  osc?: Record<number, (payload: string) => string | void>;
  onOutput?: () => void;
}
export interface Row {
  text: string;
  bright: string;
}

const CHUNK_BYTES = 64 * 1024;
const encoder = new TextEncoder();

/** A program on a PTY, with its screen and history. */
export class Terminal {
  readonly pid: number;
  readonly exited: Promise<Exit>;
  #pty: ReturnType<typeof spawn> & { fd: number; destroy(): void };
  #xterm: headless.Terminal;
  #serializer = new SerializeAddon();
  #viewers = new Set<Viewer>();
  #running = true;
  #writes: Promise<void> = Promise.resolve();

  constructor(options: TerminalOptions) {
    const { file, args, cwd, env, size } = options;
    this.#pty = spawn(file, args, { cwd, env, ...size }) as never;
    this.pid = this.#pty.pid;
    const xterm = this.#xterm = new headless.Terminal({
      ...size,
      scrollback: HISTORY_LINES,
      allowProposedApi: true,
      logLevel: "off",
    });
    xterm.loadAddon(new Unicode11Addon());
    xterm.loadAddon(this.#serializer);
    xterm.unicode.activeVersion = "11";
    xterm.onData((answer) => this.write(encoder.encode(answer)));
    for (const [id, handler] of Object.entries(options.osc ?? {})) {
      xterm.parser.registerOscHandler(Number(id), (payload) => {
        const answer = handler(payload);
        if (answer) this.write(encoder.encode(answer));
        return true;
      });
    }
    const { _core: core } = xterm as unknown as {
      _core: { _inputHandler: { parse(data: string): void } };
    };
    this.#pty.onData((text) => {
      core._inputHandler.parse(text);
      for (const viewer of this.#viewers) send(viewer, text);
      options.onOutput?.();
    });
    this.exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode, signal }) => {
        this.#running = false;
        resolve({ code: exitCode, signal: signal ?? 0 });
      })
    );
  }

  get running(): boolean {
    return this.#running;
  }
  get size(): Size {
    return { cols: this.#xterm.cols, rows: this.#xterm.rows };
  }
  get bracketedPaste(): boolean {
    return this.#xterm.modes.bracketedPasteMode;
  }
  get cursor(): { x: number; y: number } {
    return { x: this.#xterm.buffer.active.cursorX, y: this.#xterm.buffer.active.cursorY };
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.#writes = this.#writes.then(async () => {
      while (bytes.length > 0 && this.#running) {
        const count = writeSome(this.#pty.fd, bytes);
        if (count === ENDED) return;
        if (count === 0) await new Promise((resolve) => setTimeout(resolve, 2));
        bytes = bytes.subarray(count);
      }
    });
  }

  resize(size: Size): void {
    this.#xterm.resize(size.cols, size.rows);
    if (this.#running) this.#pty.resize(size.cols, size.rows);
  }

  attach(viewer: Viewer): Attachment {
    viewer.reset(this.size);
    send(viewer, this.#serializer.serialize());
    this.#viewers.add(viewer);
    return { ack() {}, detach: () => void this.#viewers.delete(viewer) };
  }

  rows(): Row[] {
    const buffer = this.#xterm.buffer.active;
    return Array.from({ length: this.#xterm.rows }, (_, y) => {
      const line = buffer.getLine(buffer.baseY + y)!;
      let bright = "";
      for (let x = 0; x < line.length; x++) {
        const cell = line.getCell(x)!;
        if (cell.getWidth() > 0) bright += cell.isDim() ? " " : cell.getChars() || " ";
      }
      return {
        text: line.translateToString(true).replace(/ +$/, ""),
        bright: bright.replace(/ +$/, ""),
      };
    });
  }

  text(lines?: number): string {
    const buffer = this.#xterm.buffer.active;
    const all: string[] = [];
    for (let y = lines === undefined ? buffer.baseY : 0; y < buffer.length; y++) {
      all.push(buffer.getLine(y)!.translateToString(true).replace(/ +$/, ""));
    }
    while (all.at(-1) === "") all.pop();
    return all.slice(Math.max(0, all.length - (lines ?? all.length))).join("\n");
  }

  dispose(): void {
    if (this.#running) this.#pty.destroy();
    this.#running = false;
    this.#viewers.clear();
    this.#xterm.dispose();
  }
}

function send(viewer: Viewer, text: string): void {
  const bytes = encoder.encode(text);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    viewer.data(bytes.subarray(at, at + CHUNK_BYTES));
  }
}
