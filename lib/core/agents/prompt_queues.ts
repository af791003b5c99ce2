import type { Agent } from "./agent.ts";
import type { Agents } from "./agents.ts";
import { PromptQueue, type QueueHost } from "./prompt_queue.ts";
import type { QueueView } from "./views.ts";

/** The queue of each agent that has had one. */
export class PromptQueues {
  #queues = new Map<Agent, PromptQueue>();

  constructor(private host: QueueHost & { agents: Agents }) {
    const { agents, changes, stored } = host;
    const rows = Map.groupBy(stored.all(), ({ agent }) => agent);
    for (const agent of agents.all.filter(({ id }) => rows.has(id))) {
      this.#queues.set(agent, new PromptQueue(agent, host, rows.get(agent.id)));
    }
    changes.listen(() => {
      for (const [agent, queue] of this.#queues) {
        if (!agents.has(agent)) this.#queues.delete(agent);
        else if (queue.length > 0) queue.look();
      }
    });
  }

  of(agent: Agent): PromptQueue {
    if (!this.#queues.has(agent)) this.#queues.set(agent, new PromptQueue(agent, this.host));
    return this.#queues.get(agent)!;
  }

  /** Returns at once. The prompt is a guarded write when the agent is free. */
  add(agent: Agent, prompt: Parameters<PromptQueue["add"]>[0]): ReturnType<PromptQueue["add"]> {
    return this.of(agent).add(prompt);
  }

  /** Whether another turn is about to begin. */
  isPending(agent: Agent): boolean {
    return this.#queues.get(agent)?.isPending ?? false;
  }

  view(agent: Agent): QueueView {
    return this.#queues.get(agent)?.view ?? [];
  }

  hasUnstored(agent: Agent): boolean {
    return this.#queues.get(agent)?.hasUnstored ?? false;
  }

  /**
   * Sends nothing more, and gives each agent's digests. Whoever resumes an agent may send it any
   * prompt, and so may vouch for these: a restart keeps the queues going even with no keyring.
   */
  close(): Record<string, string[]> {
    const queues = [...this.#queues].filter(([, { length }]) => length > 0);
    for (const [, queue] of queues) queue.close();
    return Object.fromEntries(queues.map(([{ id }, { digests }]) => [id, digests]));
  }
}
