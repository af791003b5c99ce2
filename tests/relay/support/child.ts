import { Changes } from "../../../lib/base/async/changes.ts";
import { eventually } from "./scope.ts";

/** A child process whose output is kept, so that a caller can wait for a line. */
export class Child {
  output = "";
  readonly pid: number;
  /** Resolves once the process has ended and all its output is read. */
  readonly ended: Promise<Deno.CommandStatus>;
  readonly #process: Deno.ChildProcess;
  readonly #changes = new Changes();
  #over = false;

  constructor(command: string, options: Deno.CommandOptions) {
    const pipes = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    const process = this.#process = new Deno.Command(command, { ...options, ...pipes }).spawn();
    this.pid = process.pid;
    const reading = [process.stdout, process.stderr].map((stream) => this.#read(stream));
    this.ended = Promise.all(reading).then(() => process.status).finally(() => {
      this.#over = true;
      this.#changes.notify();
    });
  }

  async prints(pattern: RegExp): Promise<RegExpExecArray> {
    const settled = () => this.#over || pattern.test(this.output);
    await eventually(String(pattern), this.#changes.until(settled, {}));
    const match = pattern.exec(this.output);
    if (!match) throw new Error(`It ended without printing ${pattern}:\n${this.output}`);
    return match;
  }

  signal(signal: Deno.Signal): void {
    try {
      this.#process.kill(signal);
    } catch {
      // It has already ended.
    }
  }

  stop(signal: Deno.Signal): Promise<Deno.CommandStatus> {
    this.signal(signal);
    return eventually("a process to end", this.ended);
  }

  async #read(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<void> {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) {
      this.output += text;
      this.#changes.notify();
    }
  }
}
