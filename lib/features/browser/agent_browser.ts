import { Queue } from "../../base/async/queue.ts";
import { Refusal } from "../../base/refusal.ts";
import { consequenceQuestion } from "../../core/sheets/consequence/question.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { isPortFree } from "../../os/platform/ports.ts";
import { Access } from "./access.ts";
import type { BrowserAction, OwnerInput } from "./actions.ts";
import type {
  BlockedOrigin,
  BrowserFrame,
  BrowserResult,
  BrowserState,
  BrowserTab,
  GrantScope,
} from "./api.ts";
import type { BrowserAgent, BrowserHost } from "./host.ts";
import { IDLE_MS, MAX_QUEUED_ACTIONS, STUCK_MS } from "./limits.ts";
import type { Confirmation } from "./link_protocol.ts";
import { isLocalhost, portOf, typedAddress } from "./origin.ts";
import { originQuestion } from "./questions.ts";
import { isRefusal, refusal } from "./refusals.ts";
import type { Service } from "./service_slot.ts";
import { uploadablePath } from "./uploads.ts";

/** An agent's browser context in the service. */
export interface Context extends Service {
  id: number;
  release(): void;
}

interface AgentHost {
  host: BrowserHost;
  openContext(): Context;
  grant(origin: string, scope: GrantScope): Promise<void>;
}

/** The daemon's side of one agent's browser, from its first use until the agent stops. */
export class AgentBrowser {
  readonly access: Access;
  context: Context | null = null;
  #tabs: BrowserTab[] = [];
  #takenOver = false;
  #wasLost = false;
  #queue = new Queue();
  #queued = 0;
  /** Aborts the actions that have been asked for so far. */
  #turn = new AbortController();
  #asker: Asker | null = null;
  /** The granted origin that an open sheet is about. */
  #confirming: string | null = null;
  #cancelIdle = () => {};
  #cancelStuck = () => {};

  constructor(readonly agent: BrowserAgent, private host: AgentHost) {
    this.access = new Access(host.host, agent);
  }

  get state(): BrowserState {
    const { blocked, once } = this.access;
    return { tabs: this.#tabs, blocked, once: [...once], takenOver: this.#takenOver };
  }

  /** Actions run one at a time. One that is cut short gives no result, even if it has one. */
  async act(action: BrowserAction, { key, signal: callerGone }: Asker): Promise<BrowserResult> {
    if (this.#takenOver) throw refusal("browser-taken-over");
    if (this.#queued >= MAX_QUEUED_ACTIONS) throw refusal("browser-busy");
    const signal = AbortSignal.any([this.#turn.signal, callerGone]);
    this.#queued++;
    try {
      const result = await this.#queue.run(() => this.#run(action, { key, signal }));
      signal.throwIfAborted();
      return result;
    } catch (error) {
      if (!signal.aborted) throw error;
      throw signal.reason instanceof Refusal ? signal.reason : refusal("browser-cancelled");
    } finally {
      this.#queued--;
      this.#stayAwake();
    }
  }

  /** Asks the owner on behalf of the running action. */
  async confirm({ origin, label, crop }: Confirmation): Promise<void> {
    if (!this.#asker) throw refusal("browser-cancelled");
    const asker = this.#asker;
    const { host } = this.host;
    const place = { kind: "Site", name: origin } as const;
    this.#cancelStuck();
    this.#confirming = this.access.granted.includes(origin) ? origin : null;
    try {
      await host.ask(consequenceQuestion(host.agent(this.agent.id), { label, place, crop }), asker);
    } finally {
      this.#confirming = null;
      if (this.#asker === asker) this.#watchForStuck();
    }
  }

  setTabs(tabs: BrowserTab[]): void {
    this.#tabs = tabs;
    this.host.host.changed();
  }

  setTakenOver(takenOver: boolean): void {
    if (takenOver === this.#takenOver) return;
    this.#takenOver = takenOver;
    if (takenOver) this.#abortActions(refusal("browser-taken-over"));
    this.#tellTakenOver();
    this.#stayAwake();
    const text = takenOver ? "You took over its browser." : "It has its browser back.";
    this.host.host.note(this.agent.id, "status", text);
    this.host.host.changed();
  }

  async input(input: OwnerInput): Promise<void> {
    if (!this.#takenOver) throw refusal("browser-not-taken-over");
    if (input.input === "address") input = { ...input, url: checkedAddress(input.url).href };
    const { link, id } = await this.#context(input.input === "address");
    this.#stayAwake();
    await link.call("input", { context: id, input });
  }

  async frame(after: number): Promise<BrowserFrame | null> {
    if (!this.context) return null;
    const { link, id, ready } = this.context;
    this.#stayAwake();
    return await ready.then(() => link.call("frame", { context: id, after })).catch(() => null);
  }

  /** Cuts off what is no longer granted. */
  async applyGrants(): Promise<void> {
    const { context } = this;
    if (this.#confirming && !this.access.granted.includes(this.#confirming)) {
      this.#abortActions(refusal("browser-blocked"));
    }
    this.host.host.changed();
    await context?.ready
      .then(() => context.link.call("keep", { context: context.id, granted: this.access.granted }))
      .catch(() => this.#drop(context));
  }

  close(): void {
    this.#abortActions(refusal("browser-lost"));
    this.#cancelIdle();
    this.#drop(this.context);
  }

  async #run(action: BrowserAction, asker: Asker): Promise<BrowserResult> {
    asker.signal.throwIfAborted();
    if (action.action === "upload") {
      const paths = action.paths.map((path) => uploadablePath(this.agent.worktree, path));
      return this.#send({ ...action, paths: await Promise.all(paths) }, asker);
    }
    if (action.action !== "navigate") return this.#send(action, asker);

    const url = checkedAddress(action.url);
    if (!this.context && !this.host.host.chrome()) throw refusal("browser-missing");
    const verdict = this.access.judge(url);
    if (verdict.verdict === "ask") {
      // Most likely its own server, which has not started yet. That is no question for the owner.
      if (isLocalhost(url) && isPortFree(portOf(url))) throw refusal("browser-unreachable");
      await this.#askFor(verdict.blocked, asker);
    }
    try {
      return await this.#send({ ...action, url: url.href }, asker);
    } catch (error) {
      // Only the service can find that the name leads to a local address.
      const blocked = isRefusal(error, "browser-blocked") && this.access.blockOf(url.origin);
      if (!blocked) throw error;
      await this.#askFor(blocked, asker);
      return this.#send({ action: "navigate", url: url.href }, asker);
    }
  }

  async #askFor(blocked: BlockedOrigin, asker: Asker): Promise<void> {
    const { host, grant } = this.host;
    const scope = await host.ask(originQuestion(host.agent(this.agent.id), blocked), asker);
    asker.signal.throwIfAborted();
    await grant(blocked.origin, scope === "project" ? "project" : "once");
  }

  async #send(action: BrowserAction, asker: Asker): Promise<BrowserResult> {
    asker.signal.throwIfAborted();
    const { link, id } = await this.#context(action.action === "navigate");
    asker.signal.throwIfAborted();
    const cancel = () => link.tell("cancel", { context: id });
    const over = new AbortController();
    asker.signal.addEventListener("abort", cancel, { signal: over.signal });
    this.#asker = { key: asker.key, signal: AbortSignal.any([asker.signal, over.signal]) };
    this.#watchForStuck();
    try {
      return await link.call("act", { context: id, action });
    } finally {
      this.#asker = null;
      this.#cancelStuck();
      over.abort();
    }
  }

  async #context(mayOpen: boolean): Promise<Context> {
    if (!this.context) {
      if (!mayOpen) throw refusal(this.#wasLost ? "browser-lost" : "browser-no-page");
      const opened = this.context = this.host.openContext();
      this.#wasLost = false;
      opened.link.closed.then(() => this.#drop(opened));
      opened.ready.catch(() => this.#drop(opened));
      this.#tellTakenOver();
      this.applyGrants();
    }
    const { context } = this;
    await context.ready;
    return context;
  }

  #tellTakenOver(): void {
    const { context } = this;
    const takenOver = this.#takenOver;
    context?.ready.then(() => context.link.tell("takeOver", { context: context.id, takenOver }))
      .catch(() => {});
  }

  #drop(context: Context | null): void {
    if (!context || context !== this.context) return;
    this.context = null;
    this.#wasLost = this.#tabs.length > 0;
    context.release();
    this.setTabs([]);
  }

  #abortActions(why: Refusal): void {
    this.#turn.abort(why);
    this.#turn = new AbortController();
  }

  #stayAwake(): void {
    this.#cancelIdle();
    if (!this.context) return;
    this.#cancelIdle = this.host.host.clock.after(IDLE_MS, () => {
      if (this.#queued > 0) return;
      this.#drop(this.context);
      this.setTakenOver(false);
    });
  }

  #watchForStuck(): void {
    const link = this.context?.link;
    this.#cancelStuck = this.host.host.clock.after(STUCK_MS, () => link?.close());
  }
}

function checkedAddress(text: string): URL {
  const url = typedAddress(text);
  if (!url) throw refusal("browser-bad-address");
  return url;
}
