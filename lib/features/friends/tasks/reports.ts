/** What a task's agent tells the group. The owner's feed has each report once the group does. */
import { Queue } from "../../../base/async/queue.ts";
import { failureOf } from "../../../protocol/answer.ts";
import type { Agent } from "../../../core/agents/agent.ts";
import type { Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import { cleanLine } from "./clean.ts";
import { decisionOn } from "./group.ts";
import type { TaskHost } from "./host.ts";
import { MAX_TASK_PROGRESS_LENGTH } from "./limits.ts";
import { checkNoSecret } from "./secrets.ts";
import { queue, send } from "./sending.ts";
import { checkHeld, taskOf } from "./take.ts";

/** A group's log has room for only so much from each member. */
const PROGRESS_EVERY_MS = 15_000;

export class Reports {
  /** For each agent that has just reported, what it has said since. */
  #resting = new WeakMap<Agent, { next?: string }>();
  /** Keeps reports in the order in which they were made. */
  #checks = new Queue();

  constructor(private host: TaskHost) {}

  /** Returns what the agent should know of who else will read it. */
  async progress(agent: Agent, text: string): Promise<string | undefined> {
    const task = taskOf(this.host, agent);
    try {
      if (task && this.#reports(agent, task)) await this.#check(agent, text);
    } catch (error) {
      const { message } = failureOf(error);
      this.host.feed.add(agent.id, "refusal", `Its progress report was held back. ${message}`);
      return message;
    }
    return this.#share(agent, text);
  }

  #check({ record }: Agent, text: string): Promise<void> {
    return this.#checks.run(() => checkNoSecret(this.host, text, record.repo));
  }

  #share(agent: Agent, text: string): string | undefined {
    const task = taskOf(this.host, agent);
    if (task?.status === "cancelled") return "Your task was cancelled, so its group is not told.";
    if (!task || !this.#reports(agent, task)) return;
    const line = cleanLine(text);
    const sent = line.slice(0, MAX_TASK_PROGRESS_LENGTH).toWellFormed();
    const resting = this.#resting.get(agent);
    if (resting) resting.next = sent;
    else this.#post(agent, task, sent);
    const what = sent === line
      ? "It waits"
      : `Its first ${MAX_TASK_PROGRESS_LENGTH} characters wait`;
    return `${what} to be sent to everyone in your task's group.`;
  }

  /** Resolves with whether it is meant for the group, and whether the group has it. */
  async finish(agent: Agent, summary: string): Promise<{ shared: boolean; sent: boolean }> {
    const { friends, feed } = this.host;
    const task = taskOf(this.host, agent);
    if (task?.status === "cancelled") throw refusal("task-cancelled");
    if (task?.status !== "taken") throw refusal("no-task");
    checkHeld(this.host, task);
    const isMeant = this.#reports(agent, task);
    if (isMeant) await this.#check(agent, summary);
    feed.add(agent.id, "progress", `Finished: ${summary}`);
    if (!isMeant || !this.#reports(agent, task)) return { shared: false, sent: false };
    const { sent } = await send(friends, task.group, () => {
      checkHeld(this.host, task);
      return { kind: "finish", task: task.number, summary, byAgent: true };
    });
    return { shared: true, sent };
  }

  #reports(agent: Agent, { group, number, status }: Task): boolean {
    const { friends } = this.host;
    const known = friends.view?.groups.find(({ id }) => id === group);
    // Under a skill this would be a way out of its sandbox.
    return status === "taken" && friends.choices.now.reports && !this.host.hasSkill(agent) &&
      known?.leaving === false && !decisionOn(known, number);
  }

  #post(agent: Agent, { group, number }: Task, text: string): void {
    const { friends, clock } = this.host;
    const rest: { next?: string } = {};
    this.#resting.set(agent, rest);
    clock.after(PROGRESS_EVERY_MS, () => {
      this.#resting.delete(agent);
      if (rest.next) this.#share(agent, rest.next);
    });
    queue(friends, group, ({ posts }) => {
      // One waits at most, so that days offline cannot fill the outbox.
      const isBehind = posts.some(({ post }) => post.kind === "progress" && post.task === number);
      if (isBehind) rest.next ??= text;
      return isBehind ? null : { kind: "progress", task: number, text };
    }).catch(() => {});
  }
}
