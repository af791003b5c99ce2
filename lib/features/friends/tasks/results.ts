/** Follows the branches of the owner's tasks to the remote, and names them to their groups. */
import { Coalesced } from "../../../base/async/coalesced.ts";
import type { Agent } from "../../../core/agents/agent.ts";
import type { TaskHost } from "./host.ts";
import { queue } from "./sending.ts";
import { workOf } from "./sync.ts";
import { taskOf } from "./take.ts";

const REST_MS = 1000;
/** A push from a terminal sends Pond no word, so it looks this often while one is awaited. */
const LOOK_EVERY_MS = 5000;

export class Results {
  #rounds: Coalesced;
  #cancelTimer = () => {};

  constructor(private host: TaskHost) {
    const { friends, clock } = host;
    this.#rounds = new Coalesced(() => this.#round(), { clock, restMs: REST_MS });
    let last = "";
    friends.news.listen(() => {
      const now = String([this.#finished().map(({ id }) => id), friends.choices.now.sync]);
      if (now !== last) this.refresh();
      last = now;
    });
  }

  /** Looks again at every finished task, soon. */
  refresh(): void {
    this.#rounds.request();
  }

  /** Never rejects. What cannot be read now keeps its last state. */
  async follow(agent: Agent): Promise<void> {
    const { friends } = this.host;
    const task = taskOf(this.host, agent);
    const found = task && await workOf(this.host, agent, task).catch(() => null);
    if (!found) return;
    const { work, pushed } = found;
    if (work !== friends.work.get(agent.id)) {
      friends.work.set(agent.id, work);
      friends.announce();
    }
    this.#plan();
    await queue(friends, task.group, ({ posts }) => {
      const now = taskOf(this.host, agent);
      const isShared = friends.choices.now.sync.includes(agent.record.repo);
      if (!pushed || !now || !isShared || now.status === "cancelled") return null;
      const waiting = posts.flatMap(({ post }) =>
        post.kind === "result" && post.task === now.number ? post.pushed : []
      );
      const isKnown = (waiting.at(-1) ?? now.result)?.commit === pushed.commit;
      return isKnown ? null : { kind: "result", task: now.number, pushed };
    }).catch(() => {});
  }

  #finished(): Agent[] {
    const { agents, friends } = this.host;
    return agents.all.filter((agent) =>
      friends.choices.now.taskAgents.length > 0 && agent.status !== "archived" &&
      taskOf(this.host, agent)?.status === "done"
    );
  }

  async #round(): Promise<void> {
    const { agents, friends } = this.host;
    for (const id of friends.work.keys()) {
      if (!agents.all.some((agent) => agent.id === id)) friends.work.delete(id);
    }
    for (const agent of this.#finished()) await this.follow(agent);
  }

  #awaited(): Agent[] {
    const { work, choices } = this.host.friends;
    return this.#finished().filter(({ id, record }) =>
      work.get(id) === "unpushed" && choices.now.sync.includes(record.repo)
    );
  }

  #plan(): void {
    this.#cancelTimer();
    if (this.#awaited().length === 0) return;
    this.#cancelTimer = this.host.clock.after(LOOK_EVERY_MS, async () => {
      for (const agent of this.#awaited()) await this.follow(agent);
      this.#plan();
    });
  }
}
