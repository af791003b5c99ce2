/** What each contained agent was kept from, for its owner. It lasts as long as the daemon. */
import type { Agent } from "../../core/agents/agent.ts";
import type { BlockedHost, ContainedState } from "./api.ts";
import type { ContainedHost } from "./host.ts";
import { MAX_STOPPED } from "./limits.ts";

const MAX_SHOWN_LENGTH = 300;

type Stopped = ContainedState["stopped"][number];

interface Lists {
  blocked: BlockedHost[];
  stopped: Stopped[];
  noted: number;
}

export class Stops {
  #all = new WeakMap<Agent, Lists>();

  constructor(private host: Pick<ContainedHost, "changes" | "feed">) {}

  of(agent: Agent): Lists {
    if (!this.#all.has(agent)) this.#all.set(agent, { blocked: [], stopped: [], noted: 0 });
    return this.#all.get(agent)!;
  }

  addHost(agent: Agent, blocked: BlockedHost): void {
    this.#add(agent, this.of(agent).blocked, blocked, "A command was kept from a host.");
  }

  addTool(agent: Agent, { does, what }: Stopped, why: string): void {
    const stopped = { does, what: what.slice(0, MAX_SHOWN_LENGTH).toWellFormed() };
    this.#add(agent, this.of(agent).stopped, stopped, `A tool call was refused: ${why}`);
  }

  #add<Item>(agent: Agent, list: Item[], item: Item, note: string): void {
    if (list.some((one) => JSON.stringify(one) === JSON.stringify(item))) return;
    if (list.push(item) > MAX_STOPPED) list.shift();
    // A command can make up hosts without end, and they must not flush the feed.
    if (this.of(agent).noted++ < MAX_STOPPED) this.host.feed.add(agent.id, "refusal", note);
    this.host.changes.notify();
  }
}
