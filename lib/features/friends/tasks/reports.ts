/** What a task's agent tells the group. All of it is also in the owner's feed. */
import type { Agent } from "../../../core/agents/agent.ts";
import type { Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import { cleanLine } from "./clean.ts";
import type { TaskHost } from "./host.ts";
import { MAX_TASK_PROGRESS_LENGTH } from "./limits.ts";
import { pushedBy } from "./sync.ts";

/** A group's log has room for only so much from each member. */
const PROGRESS_EVERY_MS = 15_000;

export class Reports {
  /** For each agent that has just reported, what it has said since. */
  #resting = new WeakMap<Agent, { next?: string }>();

  constructor(private host: TaskHost) {}

  progress(agent: Agent, text: string): void {
    const { friends, clock, feed } = this.host;
    const task = this.#taskOf(agent);
    // Under a skill this would be a way out of its sandbox.
    if (task?.status !== "taken" || !friends.choices.now.reports || this.host.hasSkill(agent)) {
      return;
    }
    const resting = this.#resting.get(agent);
    if (resting) return void (resting.next = text);
    const rest: { next?: string } = {};
    this.#resting.set(agent, rest);
    clock.after(PROGRESS_EVERY_MS, () => {
      this.#resting.delete(agent);
      if (rest.next) this.progress(agent, rest.next);
    });
    const line = cleanLine(text).slice(0, MAX_TASK_PROGRESS_LENGTH).toWellFormed();
    feed.add(agent.id, "progress", `Told the group: ${line}`);
    friends.post(task.group, { kind: "progress", task: task.number, text: line }).catch(() => {});
  }

  /** Resolves with whether the group was told. */
  async finish(agent: Agent, summary: string): Promise<boolean> {
    const { friends, feed } = this.host;
    const task = this.#taskOf(agent);
    if (task?.status !== "taken") throw refusal("no-task");
    const { reports } = friends.choices.now;
    feed.add(
      agent.id,
      "progress",
      `${reports ? "Told the group that it has finished" : "Finished"}: ${summary}`,
    );
    if (!reports) return false;
    await friends.post(task.group, { kind: "finish", task: task.number, summary });
    await this.pushed(agent);
    return true;
  }

  /** Names the agent's branch to the group, if Sync is on and the owner has pushed its commits. */
  async pushed(agent: Agent): Promise<void> {
    const task = this.#taskOf(agent);
    const pushed = task && await pushedBy(this.host, agent, task.project).catch(() => null);
    if (!pushed || pushed.commit === task.result?.commit) return;
    await this.host.friends.post(task.group, { kind: "result", task: task.number, pushed });
    this.host.feed.add(agent.id, "status", "Told the group which commit you pushed.");
  }

  #taskOf({ id }: Agent): Task | undefined {
    const { friends } = this.host;
    const link = friends.view && friends.choices.now.taskAgents.find(({ agent }) => agent === id);
    const task = link ? friends.book.find(link) : undefined;
    return task && task.taker === friends.me ? task : undefined;
  }
}
