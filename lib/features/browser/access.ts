import type { BlockedOrigin } from "./api.ts";
import { listenersOn } from "../../os/platform/listeners.ts";
import type { BrowserAgent, BrowserHost } from "./host.ts";
import { MAX_BLOCKED } from "./limits.ts";
import { judgeOrigin, type OriginVerdict, type Server } from "./origin_guard.ts";

/** What one agent's browser may reach, and what it has tried to. It outlives the browser. */
export class Access {
  readonly once = new Set<string>();
  #blocked = new Map<string, BlockedOrigin>();
  #noted = 0;

  constructor(private host: BrowserHost, private agent: BrowserAgent) {}

  get granted(): string[] {
    return [...this.once, ...this.host.sealedOrigins(this.agent.repo)];
  }

  get blocked(): BlockedOrigin[] {
    const { granted } = this;
    return [...this.#blocked.values()].filter(({ origin }) => !granted.includes(origin));
  }

  /** The latest block that stood between the browser and `origin`. */
  blockOf(origin: string): BlockedOrigin | undefined {
    return this.blocked.findLast((one) => (one.through ?? one.origin) === origin);
  }

  judge(url: URL, resolved?: string[]): OriginVerdict {
    return judgeOrigin(url, {
      granted: this.granted,
      ports: this.agent.ports,
      servers: (port) =>
        listenersOn(port).map(({ address, pid }) => ({ address, whose: this.#whose(pid) })),
      interfaces: () => Deno.networkInterfaces().map(({ address }) => address),
      resolved,
    });
  }

  /** Judges a connection that a page wants, and shows the owner if it is blocked. */
  admit(url: URL, resolved?: string[]): OriginVerdict {
    const verdict = this.judge(url, resolved);
    if (verdict.verdict === "ask") this.#record(verdict.blocked);
    if (verdict.verdict === "allow" && this.#blocked.delete(url.origin)) {
      this.host.changed();
    }
    return verdict;
  }

  #record(blocked: BlockedOrigin): void {
    const known = this.#blocked.get(blocked.origin);
    if (known?.why === blocked.why && known.through === blocked.through) return;
    this.#blocked.set(blocked.origin, blocked);
    if (this.#blocked.size > MAX_BLOCKED) this.#blocked.delete(this.#blocked.keys().next().value!);
    // A page can make up origins without end, and they must not flush the feed.
    if (!known && this.#noted++ < MAX_BLOCKED) {
      this.host.note(this.agent.id, "refusal", "Its browser was kept from an origin.");
    }
    this.host.changed();
  }

  #whose(pid: number | null): Server["whose"] {
    const agent = pid === null ? null : this.host.agentOf(pid);
    return agent === null ? "unknown" : agent === this.agent.id ? "own" : "another-agent";
  }
}
