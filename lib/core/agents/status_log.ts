import type { Agent, AgentHost } from "./agent.ts";
import type { Agents } from "./agents.ts";
import type { Status } from "./views.ts";

const MAX_KEPT = 10_000;

export interface StatusEvent {
  agent: string;
  status: Status | "deleted";
  reason: string | null;
  title: string;
  at: string;
}

function eventOf({ view }: Agent): StatusEvent {
  const { id, status, reason, title, statusSince } = view;
  return { agent: id, status, reason, title, at: statusSince };
}

/** Each change of status, in memory, so that a reader who asks again and again misses none. */
export class StatusLog {
  /** How many there have been. */
  count = 0;
  #events: StatusEvent[] = [];
  #last = new Map<Agent, StatusEvent>();

  constructor(private host: Pick<AgentHost, "changes" | "clock"> & { agents: Agents }) {
    for (const agent of host.agents.all) this.#last.set(agent, eventOf(agent));
    host.changes.listen(() => this.#look());
  }

  /** Where each agent stands that is not archived. */
  get present(): StatusEvent[] {
    return this.host.agents.all.map(eventOf).filter(({ status }) => status !== "archived");
  }

  /** Null if some of them are no longer kept. */
  after(count: number): StatusEvent[] | null {
    const start = this.#events.length - (this.count - count);
    return start < 0 ? null : this.#events.slice(start);
  }

  #look(): void {
    const { agents, clock } = this.host;
    for (const agent of agents.all) {
      const last = this.#last.get(agent);
      const isSame = last?.status === agent.status && last.at === agent.record.statusSince;
      if (isSame) continue;
      this.#last.set(agent, this.#add(eventOf(agent)));
    }
    for (const [agent, last] of this.#last) {
      if (agents.has(agent)) continue;
      this.#last.delete(agent);
      const at = new Date(clock.now()).toISOString();
      this.#add({ ...last, status: "deleted", reason: null, at });
    }
  }

  #add(event: StatusEvent): StatusEvent {
    this.count++;
    if (this.#events.push(event) > MAX_KEPT) this.#events.shift();
    return event;
  }
}
