import { Queue } from "../../base/async/queue.ts";
import { Refusal } from "../refusals.ts";
import type { AgentRecord } from "../store/agent_records.ts";
import { Agent, type AgentParts } from "./agent.ts";

type NewAgent = Omit<
  AgentRecord,
  | "id"
  | "conversation"
  | "createdAt"
  | "statusSince"
  | "ending"
  | "ownCommit"
  | "setupAt"
  | "repoSettings"
  | "skill"
>;

/** Every agent, oldest first. */
export class Agents {
  /** New agents take turns, so that no two pick one folder or one block of ports. */
  readonly registering = new Queue();
  #all: Map<string, Agent>;

  constructor(private parts: AgentParts) {
    this.#all = new Map(
      parts.records.agents().map((record) => [record.id, new Agent(record, parts)]),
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
    if (!agent) throw new Refusal("no-such-agent");
    if (another) throw new Refusal("ambiguous-id");
    return agent;
  }

  add(details: NewAgent): Agent {
    const now = new Date(this.parts.clock.now()).toISOString();
    let id;
    do id = crypto.randomUUID().slice(0, 8); while (this.#all.has(id));
    const conversation = crypto.randomUUID();
    const record = {
      ...details,
      id,
      conversation,
      createdAt: now,
      statusSince: now,
      ending: null,
      ownCommit: null,
      setupAt: null,
      skill: null,
      repoSettings: 1 as const,
    };
    this.parts.records.add(record);
    const agent = new Agent(record, this.parts);
    this.#all.set(id, agent);
    return agent;
  }

  remove(agent: Agent): void {
    this.parts.records.remove(agent.id);
    this.#all.delete(agent.id);
    this.parts.changes.notify();
  }
}
