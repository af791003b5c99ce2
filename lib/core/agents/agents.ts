import { Queue } from "../../base/async/queue.ts";
import type { Caller } from "../callers/identify.ts";
import { refusal } from "../refusals.ts";
import type { AgentRecord } from "../store/agent_records.ts";
import { Agent, type AgentHost } from "./agent.ts";

type NewAgent = Omit<
  AgentRecord,
  | "id"
  | "conversation"
  | "transcript"
  | "createdAt"
  | "statusSince"
  | "ending"
  | "ownCommit"
  | "landed"
  | "repoSettings"
  | "skill"
  | "isTitleDraft"
>;

/** Every agent, oldest first. */
export class Agents {
  /** New agents take turns, so that no two pick one folder or one block of ports. */
  readonly registering = new Queue();
  #all: Map<string, Agent>;

  constructor(private host: AgentHost) {
    this.#all = new Map(
      host.records.agents().map((record) => [record.id, new Agent(record, host)]),
    );
  }

  get all(): Agent[] {
    return [...this.#all.values()];
  }

  has(agent: Agent): boolean {
    return this.#all.get(agent.id) === agent;
  }

  /** By its id, or the start of no other agent's id. */
  get(id: string): Agent {
    const exact = this.#all.get(id);
    const [agent, another] = exact ? [exact] : this.all.filter((agent) => agent.id.startsWith(id));
    if (!agent) throw refusal("no-such-agent");
    if (another) throw refusal("ambiguous-id");
    return agent;
  }

  /** The agent that makes a request. */
  calling(caller: Caller): Agent {
    if (caller.kind !== "agent") throw refusal("agent-only");
    return this.get(caller.agent);
  }

  add(details: NewAgent): Agent {
    const now = new Date(this.host.clock.now()).toISOString();
    let id;
    do id = crypto.randomUUID().slice(0, 8); while (this.#all.has(id));
    const conversation = crypto.randomUUID();
    const record = {
      ...details,
      id,
      conversation,
      transcript: null,
      createdAt: now,
      statusSince: now,
      ending: null,
      ownCommit: null,
      landed: null,
      skill: null,
      isTitleDraft: 0 as const,
      repoSettings: 1 as const,
    };
    return this.#keep(record);
  }

  /** For an agent whose record was lost. A row of its id that could not be read is replaced. */
  addAgain(record: AgentRecord): Agent {
    this.host.records.remove(record.id);
    return this.#keep(record);
  }

  #keep(record: AgentRecord): Agent {
    this.host.records.add(record);
    const agent = new Agent(record, this.host);
    this.#all.set(record.id, agent);
    return agent;
  }

  remove(agent: Agent): void {
    this.host.records.remove(agent.id);
    this.#all.delete(agent.id);
    this.host.changes.notify();
  }
}
