import type { Asker, Question } from "../../../core/sheets/sheets.ts";
import type { TaskHost } from "./host.ts";

interface Ground {
  asker: Asker;
  /** Throws, saying why, once the request has become pointless or is no longer allowed. */
  check(): unknown;
}

/** Withdraws the sheets of `work` as soon as `check` throws, and then rejects with that error. */
export async function unlessMoot<T>(
  { changes }: TaskHost,
  { asker, check }: Ground,
  work: (asker: Asker, moot: AbortSignal) => Promise<T>,
): Promise<T> {
  check();
  const moot = new AbortController();
  const stop = changes.listen(() => {
    try {
      check();
    } catch (error) {
      moot.abort(error);
    }
  });
  try {
    return await work(
      { ...asker, signal: AbortSignal.any([asker.signal, moot.signal]) },
      moot.signal,
    );
  } catch (error) {
    throw moot.signal.aborted ? moot.signal.reason : error;
  } finally {
    stop();
  }
}

/** Resolves with the grant that the owner chose, if `check` holds from before the sheet until then. */
export async function askWhile(
  host: TaskHost,
  question: Question,
  ground: Ground,
): Promise<string> {
  const grant = await unlessMoot(host, ground, (asker) => host.sheets.ask(question, asker));
  ground.check();
  return grant;
}
