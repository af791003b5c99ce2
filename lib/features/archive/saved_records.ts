/** A second copy of each agent's record, outside state.db. It is trusted no more than that is. */
import { smallJson } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { AgentRecord } from "../../core/store/agent_records.ts";
import type { Home } from "../../os/home.ts";

export class SavedRecords {
  #written = new WeakMap<Agent, string>();

  constructor(private home: Home) {}

  /** Newest first. */
  async all(): Promise<AgentRecord[]> {
    const entries = await Array.fromAsync(Deno.readDir(this.home.agents)).catch(() => []);
    return entries.filter(({ name }) => name.endsWith(".json"))
      .flatMap(({ name }) =>
        AgentRecord.safeParse(smallJson(`${this.home.agents}/${name}`)).data ?? []
      )
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  has(agent: Agent): boolean {
    return this.#written.has(agent);
  }

  /** Writes only if more than its status has changed. With no copy, an agent is still found. */
  save(agent: Agent): void {
    const { record } = agent;
    const text = JSON.stringify({ ...record, prompt: null, statusSince: record.createdAt });
    if (this.#written.get(agent) === text) return;
    const draft = `${this.home.agents}/${crypto.randomUUID()}.new`;
    try {
      Deno.mkdirSync(this.home.agents, { recursive: true, mode: 0o700 });
      Deno.writeTextFileSync(draft, text, { createNew: true, mode: 0o600 });
      Deno.renameSync(draft, `${this.home.agents}/${agent.id}.json`);
      this.#written.set(agent, text);
    } catch {
      Deno.remove(draft).catch(() => {});
    }
  }

  async remove(agent: Agent): Promise<void> {
    this.#written.delete(agent);
    await Deno.remove(`${this.home.agents}/${agent.id}.json`).catch(() => {});
  }
}
