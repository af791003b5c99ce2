/**
 * Times a key's echo through the window's socket while other work runs. That work must not block
 * this process, as `world.git` does, or the wait counts as Pond's.
 */
import { delay } from "../../lib/base/async/deadline.ts";
import { milliseconds } from "./statistics.ts";

/** A stand-in for Claude Code whose terminal echoes each key. */
export const ECHOING = "printf '\\033]7501;state=idle\\033\\\\'; exec cat";
const BETWEEN_KEYS_MS = 5;
/** A terminal takes only so many keys to a line, so this many are followed by Ctrl+U. */
const KEYS_TO_A_LINE = 100;

/** The part of the tests' `Peer` that is used here. */
interface Owner {
  output: Map<string, unknown[]>;
  status(id: string, status: string): Promise<unknown>;
  terminal(id: string): Promise<string>;
  call(command: string, args: object): Promise<unknown>;
  type(terminal: string, keys: string): Promise<unknown>;
  until(holds: () => boolean): Promise<unknown>;
}

export interface EchoProbe {
  /** Each echo's time in milliseconds, for as long as `goesOn` holds. */
  echoes(goesOn: (count: number) => boolean): Promise<number[]>;
  during<Result>(job: () => Promise<Result>): Promise<{ result: Result; echoes: number[] }>;
}

/** `id` is a running agent whose CLI is `ECHOING`. */
export async function echoProbe(owner: Owner, id: string): Promise<EchoProbe> {
  await owner.status(id, "idle");
  const terminal = await owner.terminal(id);
  await owner.call("terminal.attach", { terminal });
  let typed = 0;

  async function echoes(goesOn: (count: number) => boolean): Promise<number[]> {
    const shown = () => owner.output.get(terminal)!.length;
    const times = [];
    while (goesOn(times.length)) {
      const before = shown();
      times.push(
        await milliseconds(() => {
          owner.type(terminal, ++typed % KEYS_TO_A_LINE ? "z" : "\x15");
          return owner.until(() => shown() > before);
        }),
      );
      await delay(BETWEEN_KEYS_MS);
    }
    return times;
  }

  async function during<Result>(job: () => Promise<Result>) {
    let isDone = false;
    const typing = echoes(() => !isDone);
    const result = await job().finally(() => isDone = true);
    return { result, echoes: await typing };
  }
  return { echoes, during };
}
