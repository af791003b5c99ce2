// @ts-nocheck Test support goes without types, as the tests do.
import { Changes } from "../../../base/async/changes.ts";
import { Terminal } from "../terminal.ts";
import { Window } from "./window.ts";

const PATIENCE_MS = 30_000;

/** A shell script in a real terminal. Use it with `await using`. */
export class Script {
  readonly terminal: Terminal;
  #changes = new Changes();

  constructor(script, options = {}) {
    this.terminal = new Terminal({
      file: "sh",
      args: ["-c", script],
      cwd: "/",
      env: { PATH: "/usr/bin:/bin" },
      size: { cols: 80, rows: 24 },
      onOutput: () => this.#changes.notify(),
      ...options,
    });
  }

  type(text) {
    return this.terminal.write(new TextEncoder().encode(text));
  }

  /** Checks `holds` whenever the screen or a window has changed. */
  async until(holds) {
    if (await this.#changes.until(holds, { ms: PATIENCE_MS })) return;
    throw new Error(`Gave up waiting for ${holds}. The screen shows:\n${this.terminal.text()}`);
  }

  shows(text) {
    return this.until(() => this.terminal.text().includes(text));
  }

  /** Attaches a window that sends its own replies to the program, and acknowledges nothing. */
  open(window = new Window()) {
    window.xterm.onData((reply) => this.type(reply));
    const attachment = this.terminal.attach({
      reset: (size) => window.reset(size),
      data: (bytes) => {
        window.data(bytes);
        this.#changes.notify();
      },
    });
    return { window, attachment };
  }

  async [Symbol.asyncDispose]() {
    this.terminal.dispose();
    await this.terminal.exited;
  }
}
