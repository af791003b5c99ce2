/** How core and the agent CLIs call features without knowing them. */
import type { Refusal } from "../../base/refusal.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Git } from "../git/git.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { AboutTurn } from "./turn.ts";
import type {
  AgentCli,
  Containment,
  LaunchPlan,
  Limit,
  ToolUse,
  ToolVerdict,
} from "./agent_cli.ts";

/** Work of one kind that exists nowhere else. */
export interface Loss {
  label: string;
  items: string[];
}

/** `Agent` is a parameter because an agent calls hooks too. */
export interface HooksOf<Agent> {
  /** Whether an agent of this CLI can be contained here, or why not. With no answer, none can. */
  canContain(cli: AgentCli): Promise<true | Refusal>;
  /** Before Pond's git looks at its worktree. A refusal says why its branch must be left alone now. */
  beforeGit(agent: Agent): Promise<Refusal | null>;
  /** Readies its sandbox, unless that is open. `env` is what a terminal of its would get outside. */
  contain(agent: Agent, env: Environment): Promise<Containment>;
  /** It is about to start outside a sandbox, and nothing in one may go on writing its files. */
  uncontain(agent: Agent): unknown;
  /** Before its worktree is made or mended. */
  beforeWorktree(agent: Agent, project: Git): unknown;
  /** Before it gets its included files and setup. A false starts it without them. */
  maySetUp(agent: Agent, options: { project: Git; asker: Asker }): Promise<boolean>;
  /** What it resolves with is called if the command succeeds. */
  beforeSetup(
    agent: Agent,
    setup: { command: string; signal: AbortSignal },
  ): Promise<() => Promise<void>>;
  /**
   * What to set over `env` for a setup command. `isNew` says that this very
   * request made the worktree, and put nothing of another agent's in it.
   */
  setupVariables(
    agent: Agent,
    setup: { env: Environment; isNew: boolean },
  ): Promise<Environment>;
  /** The command has succeeded, failed or not started. The agent's CLI has yet to. */
  setupEnded(agent: Agent): unknown;
  beforeLaunch(agent: Agent, plan: LaunchPlan): unknown;
  /** The run that had this plan has ended, or did not start. */
  runEnded(agent: Agent, plan: LaunchPlan): unknown;
  /**
   * A turn may be about to begin, and waits for this. It runs at least once before each
   * `turnStarted`, and may run with no turn to follow.
   */
  beforeTurn(agent: Agent): unknown;
  turnStarted(agent: Agent): unknown;
  /** Once for each `turnStarted`: it is idle, has failed or has stopped. The next turn waits for it. */
  turnEnded(agent: Agent, about: AboutTurn): unknown;
  /** What the model should be told with the prompt that is on its way. See `holdsPrompts`. */
  promptNote(agent: Agent): Promise<string | null>;
  /** Its status has changed, and it is not at work: also for a dialog, and outside any turn. */
  paused(agent: Agent): unknown;
  /** Returns a sentence for the agent, if someone beside its owner is concerned. */
  progress(agent: Agent, text: string): Promise<string | undefined>;
  /** A prompt that may name something with a `#`. Resolves with text for the model, if any. */
  prompt(agent: Agent, prompt: { text: string; asker: Asker }): Promise<string | null>;
  toolCall(agent: Agent, use: ToolUse): ToolVerdict | Promise<ToolVerdict>;
  /** It is about to use its browser, perhaps on a server that it has only just started. */
  beforeBrowsing(agent: Agent): unknown;
  /** An agent's CLI has said how much of one of its account's allowances is spent. */
  limitReported(limit: Limit): unknown;
  /** The owner has pushed its branch. */
  pushed(agent: Agent): unknown;
  /** What a delete would lose, beside its worktree and branch. */
  losses(agent: Agent): Promise<Loss>;
  /** Its files are gone, and its record is about to go. */
  deleting(agent: Agent): unknown;
  /** The owner has removed it, so every grant for it must end. It may be called again. */
  projectRemoved(repo: string): unknown;
  settingsReloaded(): unknown;
  /** Before any request is served. */
  daemonStarting(): unknown;
  daemonStopping(): unknown;
}

export class HookList<Agent> {
  #added: Partial<HooksOf<Agent>>[] = [];

  add(hooks: Partial<HooksOf<Agent>>): void {
    this.#added.push(hooks);
  }

  /** Runs each feature's hook in turn, and rejects with the first that fails. */
  async run<Name extends keyof HooksOf<Agent>>(
    name: Name,
    ...args: Parameters<HooksOf<Agent>[Name]>
  ): Promise<Awaited<ReturnType<HooksOf<Agent>[Name]>>[]> {
    const results = [];
    for (const hooks of this.#added) {
      if (hooks[name]) results.push(await Reflect.apply(hooks[name], hooks, args));
    }
    return results;
  }
}
