/**
 * A linked worktree shares the user's refs and objects, so a contained agent's git works in a private
 * folder that only borrows the objects. The worktree stays the user's, as that of any agent is.
 */
import type { Agent, Hooks } from "../../../core/agents/agent.ts";
import type { Core } from "../../../core/feature.ts";
import type { BackEnd } from "../../../core/sandbox/enter.ts";
import type { GitGrants } from "../policy.ts";
import { textIn } from "./inside.ts";
import { PrivateGit } from "./private_git.ts";

const MAX_LOG_BYTES = 16 * 1024 * 1024;
const MAX_SUBJECT_LENGTH = 200;

export class PrivateGits {
  #all = new WeakMap<Agent, PrivateGit>();

  constructor(
    private host: Pick<Core, "agents" | "clock" | "home" | "projects">,
    private backEnd: () => Promise<BackEnd>,
  ) {}

  /** For a sandbox that is being made for the agent, when no other of its is running. */
  open(agent: Agent): Promise<GitGrants> {
    return this.#of(agent).begin();
  }

  /** For when the last thing in that sandbox has ended. */
  close(agent: Agent): Promise<unknown> {
    return this.#of(agent).close();
  }

  readonly hooks: Partial<Hooks> = {
    beforeGit: (agent) => this.#of(agent).settle(),
    beforeTurn: (agent) => this.#of(agent).settle({ withRefs: true }),
    turnEnded: (agent) => this.#of(agent).settle(),
    runEnded: (agent) => {
      this.#of(agent).isUsed = true;
      return this.#of(agent).settle();
    },
    beforeLaunch: async (agent, { containment }) => {
      const git = this.#of(agent);
      if (!containment) await git.retire();
      // The run command can keep a sandbox open from one start to the next.
      else if (git.isUsed || !git.layout.isInUse) await git.open();
    },
    losses: async (agent) => {
      const git = this.#of(agent);
      const isBehind = await git.settle() !== null || git.mayBeAhead;
      const stashes = textIn(git.layout, "logs/refs/stash", MAX_LOG_BYTES)?.match(/(?<=\t).*/g);
      return {
        label: "In the contained agent's own git folder",
        items: [
          ...isBehind ? ["Work that has not reached your repository"] : [],
          ...git.isOffBranch ? ["Any commits that it made away from its branch"] : [],
          ...stashes?.map((subject) => `Stash: ${subject.slice(0, MAX_SUBJECT_LENGTH)}`) ?? [],
        ],
      };
    },
    deleting: (agent) => this.#of(agent).remove(),
    // A daemon that was killed may not have taken an agent's last commit.
    daemonStarting: () =>
      Promise.all(
        this.host.agents.all.map((agent) => this.#of(agent))
          .map((git) => git.mayBeAhead && git.settle()),
      ),
  };

  #of(agent: Agent): PrivateGit {
    if (!this.#all.has(agent)) {
      const { host: { clock, home, projects }, backEnd } = this;
      const needs = { clock, home, backEnd, project: () => projects.of(agent) };
      this.#all.set(agent, new PrivateGit(needs, agent));
    }
    return this.#all.get(agent)!;
  }
}
