import { Queue } from "../../base/async/queue.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { BrowserAction, OwnerInput } from "./actions.ts";
import { AgentBrowser, type Context } from "./agent_browser.ts";
import type { BrowserFrame, BrowserResult, BrowserState, GrantScope } from "./api.ts";
import type { BrowserHost } from "./host.ts";
import { MAX_BROWSERS, MAX_GRANTS } from "./limits.ts";
import { webAddress } from "./origin.ts";
import { refusal } from "./refusals.ts";
import { ServiceSlot } from "./service_slot.ts";

/** Every agent's browser, as the daemon sees it. Only `act` is for agents; the rest is the owner's. */
export class Browsers {
  #browsers = new Map<string, AgentBrowser>();
  #service: ServiceSlot;
  #lastContext = 0;
  /** So that two changes to a project's origins cannot undo each other. */
  #sealing = new Queue();

  constructor(private host: BrowserHost) {
    this.#service = new ServiceSlot(host, {
      admit: ({ context, origin, resolved }) =>
        this.#holderOf(context).access.admit(checkedOrigin(origin), resolved),
      confirm: ({ context, ...confirmation }) => this.#holderOf(context).confirm(confirmation),
      tabs: ({ context, tabs }) => this.#holderOf(context).setTabs(tabs),
    });
  }

  async act(agent: string, action: BrowserAction, asker: Asker): Promise<BrowserResult> {
    return await this.#of(agent).act(action, asker);
  }

  /** Null for an agent that has not used its browser. */
  state(agent: string): BrowserState | null {
    return this.#browsers.get(agent)?.state ?? null;
  }

  /** Call it only for the owner's guarded click. */
  async grant(agent: string, origin: string, scope: GrantScope): Promise<void> {
    await this.#grant(this.#of(agent), checkedOrigin(origin).origin, scope);
    const lasting = scope === "once" ? "until it stops" : "for the project";
    this.host.note(agent, "grant", `You let its browser reach an origin, ${lasting}.`);
  }

  /** Takes back both kinds of grant. Resolves once the connections that rested on them are cut. */
  async revoke(agent: string, origin: string): Promise<void> {
    const browser = this.#of(agent);
    browser.access.once.delete(origin);
    await this.revokeForProject(browser.agent.repo, origin);
    this.host.note(agent, "status", "You took an origin away from its browser.");
  }

  async revokeForProject(repo: string, origin: string): Promise<void> {
    try {
      await this.#seal(repo, (origins) => origins.filter((one) => one !== origin));
    } finally {
      await this.applyGrants();
    }
  }

  /** For when the sealed origins have changed in another way, such as by a reload. */
  async applyGrants(): Promise<void> {
    await Promise.all([...this.#browsers.values()].map((browser) => browser.applyGrants()));
  }

  /**
   * The first frame after the one numbered `after`, or null if the page stays still for a while.
   * Frames are made only while somebody keeps asking, and no faster.
   */
  async frame(agent: string, after: number): Promise<BrowserFrame | null> {
    return await this.#browsers.get(agent)?.frame(after) ?? null;
  }

  takeOver(agent: string): void {
    this.#of(agent).setTakenOver(true);
  }

  async input(agent: string, input: OwnerInput): Promise<void> {
    await this.#of(agent).input(input);
  }

  handBack(agent: string): void {
    this.#browsers.get(agent)?.setTakenOver(false);
  }

  /** Drops the agent's tabs, cookies and once-grants. */
  agentStopped(agent: string): void {
    const browser = this.#browsers.get(agent);
    if (!browser) return;
    this.#browsers.delete(agent);
    browser.close();
    this.host.changed();
  }

  close(): void {
    for (const agent of [...this.#browsers.keys()]) this.agentStopped(agent);
  }

  #of(id: string): AgentBrowser {
    const agent = this.host.agent(id);
    const browser: AgentBrowser = this.#browsers.get(id) ?? new AgentBrowser(agent, {
      host: this.host,
      openContext: () => this.#openContext(),
      grant: (origin, scope) => this.#grant(browser, origin, scope),
    });
    this.#browsers.set(id, browser);
    return browser;
  }

  #holderOf(context: number): AgentBrowser {
    const holder = this.#browsers.values().find((browser) => browser.context?.id === context);
    if (!holder) throw refusal("browser-lost");
    return holder;
  }

  #openContext(): Context {
    const open = [...this.#browsers.values()].filter(({ context }) => context);
    if (open.length >= MAX_BROWSERS) throw refusal("browser-full");
    const { link, ready: started, release } = this.#service.hold();
    const context = ++this.#lastContext;
    const ready = started.then(() => link.call("open", { context }));
    const close = () => link.tell("close", { context });
    return {
      id: context,
      link,
      ready,
      release() {
        ready.then(close, close);
        release();
      },
    };
  }

  async #grant({ access, agent }: AgentBrowser, origin: string, scope: GrantScope): Promise<void> {
    const added = (origins: string[]) => {
      if (origins.includes(origin)) return origins;
      if (origins.length >= MAX_GRANTS) throw refusal("browser-too-many-grants");
      return [...origins, origin];
    };
    if (scope === "project") await this.#seal(agent.repo, added);
    else for (const one of added([...access.once])) access.once.add(one);
    await this.applyGrants();
  }

  #seal(repo: string, change: (origins: string[]) => string[]): Promise<void> {
    return this.#sealing.run(async () => {
      const before = this.host.sealedOrigins(repo);
      const after = change(before);
      if (after.length !== before.length) await this.host.setSealedOrigins(repo, after);
    });
  }
}

function checkedOrigin(text: string): URL {
  const url = webAddress(text);
  if (!url || url.href !== `${url.origin}/`) throw refusal("browser-bad-origin");
  return url;
}
