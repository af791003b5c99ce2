/** The hosts that the owner has granted each project, and the first sheet about them. */
import type { Agent } from "../../core/agents/agent.ts";
import { isStrangers } from "../../core/agents/from_checkout.ts";
import { isLocalhost, typedAddress } from "../browser/origin.ts";
import type { ContainedHost } from "./host.ts";
import { MAX_HOSTS } from "./limits.ts";
import { isNever, isPrivate, spellings } from "./network/host_guard.ts";
import { registriesQuestion } from "./questions.ts";
import { isRefusal, refusal } from "./refusals.ts";
import { hasAnswered, hostsOf, setAnswered, setHosts } from "./settings.ts";

export class Grants {
  /** By project. */
  #asking = new Map<string, { origins: string[]; answered: Promise<unknown> }>();

  constructor(
    private host: Pick<ContainedHost, "settings" | "sheets">,
    private apply: () => Promise<unknown>,
  ) {}

  of(repo: string): string[] {
    return hostsOf(this.host.settings, repo);
  }

  async add(repo: string, typed: string[]): Promise<void> {
    const origins = typed.map((text) => {
      const url = typedAddress(text);
      if (!url || url.hostname.includes("*")) throw refusal("bad-host");
      if (isNever(url)) throw refusal("never-host");
      return url.origin;
    });
    const all = [...new Set([...this.of(repo), ...origins])];
    if (all.length > MAX_HOSTS) throw refusal("too-many-hosts");
    await setHosts(this.host.settings, repo, all);
    await this.apply();
  }

  async revoke(repo: string, origin: string): Promise<void> {
    const rest = this.of(repo).filter((one) => one !== origin);
    await setHosts(this.host.settings, repo, rest).finally(this.apply);
  }

  hasOffered(repo: string): boolean {
    return this.#asking.has(repo) || hasAnswered(this.host.settings, repo, "registries");
  }

  /** The agent goes on meanwhile, and its connections to these hosts wait for the answer. */
  offer(agent: Agent, named: string[], signal: AbortSignal): void {
    const { settings, sheets } = this.host;
    const { repo } = agent.record;
    const granted = spellings(this.of(repo));
    const isLocal = (url: URL) => isLocalhost(url) || isPrivate(url);
    const origins = named.filter((origin) =>
      !granted.includes(origin) && !(isStrangers(this.host, agent) && isLocal(new URL(origin)))
    );
    if (origins.length === 0 || this.hasOffered(repo)) return;
    // Setup waits for the answer, and so does whoever asked for the start.
    const waiting = agent.record.setupDue && settings.commands(repo).setup && agent.starting;
    const asker = { key: waiting ? waiting.askedBy : `agent ${agent.id}`, signal };
    const answered = sheets.ask(registriesQuestion(agent.record, origins), asker)
      .then(() => this.add(repo, origins), (error) => {
        if (!isRefusal(error, "denied")) throw error;
      })
      .then(() => setAnswered(settings, repo, "registries"))
      .catch(() => {
        if (signal.aborted) return;
        agent.warn(
          "The project's registries are not allowed yet, so the agent cannot install packages. Allow them in its Contained tab once it has tried.",
        );
      })
      .finally(() => this.#asking.delete(repo));
    this.#asking.set(repo, { origins: spellings(origins), answered });
  }

  /** Resolves once no sheet asks about this origin, or with none named about any. */
  async settled(repo: string, origin?: string): Promise<void> {
    const asking = this.#asking.get(repo);
    if (!origin || asking?.origins.includes(origin)) await asking?.answered;
  }
}
