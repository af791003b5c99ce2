import { connect, type Socket } from "node:net";
import { deadline } from "../../../base/async/deadline.ts";
import { CONNECT_MS, MAX_BLOCKED, MAX_CONNECTIONS, MAX_RESOLVED } from "../limits.ts";
import { hostOf, portOf } from "../origin.ts";
import type { Admissions } from "./admissions.ts";

/** The IP addresses of a name. */
export type Resolver = (name: string) => Promise<string[]>;

/** Opens every connection of one agent's browser, to the very addresses that the daemon allowed. */
export class Gate {
  /** Each connection, and the grants that it rests on. */
  #open = new Map<Socket, string[]>();
  #failures = new Map<string, "blocked" | "unreachable">();
  #opening = 0;
  /** Rises when the grants change, which makes an earlier verdict stale. */
  #epoch = 0;
  #isClosed = false;

  constructor(readonly admissions: Admissions, private resolve: Resolver) {}

  /** Why the last connection to an origin failed, if it did. */
  failureOf(origin: string): "blocked" | "unreachable" | undefined {
    return this.#failures.get(origin);
  }

  /** Null when it is blocked or nothing answers. */
  async open(url: URL): Promise<Socket | null> {
    if (this.#open.size + this.#opening >= MAX_CONNECTIONS) return null;
    this.#opening++;
    const outcome = await this.#reach(url).catch(() => "unreachable" as const);
    this.#opening--;
    this.#failures.delete(url.origin);
    if (typeof outcome !== "string") return outcome;
    this.#failures.set(url.origin, outcome);
    if (this.#failures.size > MAX_BLOCKED) {
      this.#failures.delete(this.#failures.keys().next().value!);
    }
    return null;
  }

  keep(granted: string[]): void {
    this.#epoch++;
    this.admissions.forget();
    for (const [socket, grants] of this.#open) {
      if (!grants.every((origin) => granted.includes(origin))) socket.destroy();
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const socket of this.#open.keys()) socket.destroy();
  }

  async #reach(url: URL): Promise<Socket | "blocked" | "unreachable"> {
    const epoch = this.#epoch;
    let verdict = await this.admissions.of(url);
    if (verdict.verdict === "resolve") {
      const resolved = await deadline(this.resolve(hostOf(url)), CONNECT_MS, () => new Error());
      verdict = await this.admissions.of(url, resolved.slice(0, MAX_RESOLVED));
    }
    if (epoch !== this.#epoch) return this.#reach(url);
    if (verdict.verdict !== "allow") return "blocked";
    if (verdict.addresses.length === 0 || this.#isClosed) return "unreachable";

    const addresses = verdict.addresses
      .map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
    const socket = connect({
      // Never the real name, which for an IP address would skip the lookup.
      host: "allowed.invalid",
      port: portOf(url),
      autoSelectFamily: true,
      lookup: (_name, _options, found) => queueMicrotask(() => found(null, addresses)),
      noDelay: true,
    });
    this.#open.set(socket, verdict.grants);
    const timer = setTimeout(() => socket.destroy(), CONNECT_MS);
    return await new Promise<Socket | "unreachable">((resolve) => {
      socket.on("connect", () => resolve(socket)).on("error", () => socket.destroy());
      socket.on("close", () => {
        this.#open.delete(socket);
        resolve("unreachable");
      });
    }).finally(() => clearTimeout(timer));
  }
}
