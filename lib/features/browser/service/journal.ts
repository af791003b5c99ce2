import type { ConsoleMessage, HTTPRequest, Page, Protocol } from "puppeteer-core";
import { MAX_LOG_ENTRIES, MAX_LOG_ENTRY_LENGTH, MAX_PART_LENGTH } from "../limits.ts";
import { webAddress } from "../origin.ts";
import type { Gate } from "./gate.ts";
import { shown } from "./shown.ts";

const FAILURES = { blocked: "blocked: not granted", unreachable: "nothing answered" };

/** The latest lines of one kind. */
class Log {
  #lines: string[] = [];
  #dropped = 0;

  add(line: string): void {
    this.#lines.push(shown(line, MAX_LOG_ENTRY_LENGTH));
    if (this.#lines.length > MAX_LOG_ENTRIES && this.#lines.shift()) this.#dropped++;
  }

  /** As many of the latest as fit in a result, and how many came before them. */
  read(prefix = ""): { lines: string[]; dropped: number } {
    const all = this.#lines.filter((line) => line.startsWith(prefix));
    let room = MAX_PART_LENGTH;
    const start = all.findLastIndex((line) => (room -= line.length + 1) < 0) + 1;
    return { lines: all.slice(start), dropped: this.#dropped + start };
  }
}

/** A tab's console messages and failed requests. */
export class Journal {
  console = new Log();
  failed = new Log();
  /** Since `news` was last called. */
  #fresh = { errors: 0, failures: 0 };

  /** Nothing is kept while `isPrivate`, since a page may log or send what the owner types. */
  constructor(page: Page, private gate: Gate, private isPrivate: () => boolean) {
    page.on("console", (message) => {
      // The failed requests list these already.
      if (!message.text().startsWith("Failed to load resource:")) {
        this.#log(message.type(), describe(message));
      }
      for (const handle of message.args()) handle.dispose().catch(() => {});
    });
    page.on("pageerror", (error) => {
      this.#log("error", `Uncaught ${(error instanceof Error && error.stack) || error}`);
    });
    page.on("requestfailed", (request) => {
      const error = request.failure()?.errorText ?? "failed";
      if (error !== "net::ERR_ABORTED") this.#fail(request, error, true);
    });
    page.on("response", (response) => {
      const status = response.status();
      if (status >= 400) this.#fail(response.request(), String(status), status === 502);
    });
  }

  clear(): void {
    [this.console, this.failed] = [new Log(), new Log()];
    this.#fresh = { errors: 0, failures: 0 };
  }

  /** What an agent would want to hear without asking, in Pond's words. */
  news(): string[] {
    const { errors, failures } = this.#fresh;
    this.#fresh = { errors: 0, failures: 0 };
    return [
      ...(errors ? [`New console errors: ${errors}.`] : []),
      ...(failures ? [`New failed requests: ${failures}.`] : []),
    ];
  }

  #log(level: string, text: string): void {
    if (this.isPrivate()) return;
    this.console.add(`${level}: ${text}`);
    if (level === "error") this.#fresh.errors++;
  }

  #fail(request: HTTPRequest, why: string, mayBeTheGate: boolean): void {
    const url = webAddress(request.url());
    if (this.isPrivate() || url?.pathname === "/favicon.ico") return;
    const failure = mayBeTheGate && url && this.gate.failureOf(url.origin);
    this.failed.add(
      `${request.method()} ${shown(request.url())} ${failure ? FAILURES[failure] : why}`,
    );
    this.#fresh.failures++;
  }
}

function describe(message: ConsoleMessage): string {
  const values = message.args().map((handle) => preview(handle.remoteObject()));
  const { url, lineNumber } = message.location();
  const place = url && lineNumber !== undefined ? ` (${url}:${lineNumber + 1})` : "";
  return (values.length > 0 ? values.join(" ") : message.text()) + place;
}

function preview({ value, description, subtype, preview }: Protocol.Runtime.RemoteObject): string {
  if (!preview || (subtype && subtype !== "array")) return description ?? String(value);
  const isArray = subtype === "array";
  const parts = preview.properties.map(({ name, value }) => isArray ? value : `${name}: ${value}`);
  const inside = [...parts, ...(preview.overflow ? ["…"] : [])].join(", ");
  return isArray ? `[${inside}]` : `{${inside}}`;
}
