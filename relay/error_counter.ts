import type { Clock } from "../lib/base/async/clock.ts";
import { Refusal } from "../lib/protocol/wire/requests.ts";
import { ERROR_REPORT_MS } from "./limits.ts";

/**
 * Logs how many errors there were of each class, at most once a minute. An error's own text is
 * never logged: a database's can quote a row.
 */
export class ErrorCounter {
  readonly #counts = new Map<string, number>();
  #cancel?: () => void;

  constructor(private readonly log: (line: string) => void, private readonly clock: Clock) {}

  count(error: unknown): void {
    const name = classOf(error);
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
    this.#cancel ??= this.clock.after(ERROR_REPORT_MS, () => this.flush());
  }

  flush(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    if (this.#counts.size === 0) return;
    this.log(`errors ${[...this.#counts].map(([name, count]) => `${name}=${count}`).join(" ")}`);
    this.#counts.clear();
  }
}

/** A SQLite result code, a SQLSTATE or a system error's name. */
function classOf(error: unknown): string {
  if (error instanceof Refusal) return error.code;
  const { code, errcode } = Object(error);
  if (Number.isInteger(errcode)) return `SQLITE_${errcode}`;
  return typeof code === "string" && /^[A-Z0-9_]{1,40}$/.test(code) ? code : "other";
}
