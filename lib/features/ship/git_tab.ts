/**
 * Runs a commit or a push with its hooks' output in a terminal of the agent's. Git starts each hook
 * through a script that sends its output there, so git's own error text stays apart from it.
 */
import type { Failure } from "../../base/refusal.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Tab } from "../../core/agents/tab.ts";
import type { Git, GitOptions } from "../../core/git/git.ts";
import { inScratch } from "../../core/git/scratch.ts";
import { quote } from "../../core/sandbox/shell.ts";
import { signal } from "../../os/process/children.ts";
import { isProgram } from "../../os/process/find_program.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { GitFailure } from "./api.ts";
import type { ShipHost } from "./host.ts";
import type { Hook, Programs } from "./programs.ts";
import { isRefusal, refusal } from "./refusals.ts";

/** Hooks may run a project's whole test suite. */
const WITH_HOOKS: GitOptions = { asUser: true, timeoutMs: 30 * 60_000 };
const FAILED = "pond-hook-failed";
/** An address can hold a token before its host, or in its query. */
const WITHOUT_TOKENS = String
  .raw`s#://[^/[:space:]]*@#://#g; s#(://[^?[:space:]]*)[?][^[:space:]]*#\1#g`;

type Command = { git: Git; args: string[]; options: GitOptions; programs: Programs };

export class GitTabs {
  #failures = new WeakMap<Agent, GitFailure>();

  constructor(private host: Pick<ShipHost, "changes" | "home" | "tabs">) {}

  /** Null once its terminal has been closed, or another has taken its place. */
  failureOf(agent: Agent): GitFailure | null {
    const failure = this.#failures.get(agent);
    return failure && this.host.tabs.find(failure.terminal) ? failure : null;
  }

  /** The terminal stays only if a hook failed. Closing it, or Ctrl-C in it, stops git. */
  async run(agent: Agent, { git, args, options, programs }: Command): Promise<void> {
    const { tabs, home } = this.host;
    const all = { ...WITH_HOOKS, ...options, env: { ...programs.env, ...options.env } };
    for (const earlier of tabs.of(agent.id, "git")) tabs.remove(earlier);
    if (programs.hooks.length === 0) return void await git.text(args, all);

    const waiter = { file: "/bin/sh", args: ["-c", "while read -r _; do :; done"], env: {} };
    const tab = tabs.open({ ...waiter, agent, kind: "git", title: "Hooks" });
    const stopping = new AbortController();
    tab.terminal.exited.then(() => stopping.abort());
    const causes = programs.hooks.filter(({ event }) => !event.startsWith("post-"))
      .map(({ event }): [RegExp, Failure] => [
        new RegExp(`^${FAILED} ${event}$`, "m"),
        refusal("hook-failed", `The ${event} hook failed.`).failure,
      ]);
    let hasFailedAfter = false;
    try {
      await inScratch(home.scratch, async (folder) => {
        const settings = await wrapHooks(programs.hooks, { folder, device: tab.terminal.device });
        await git.text([...settings.flatMap((setting) => ["-c", setting]), ...args], {
          ...all,
          causes: [...causes, ...options.causes ?? []],
          signal: stopping.signal,
        });
        hasFailedAfter = await Deno.stat(`${folder}/${FAILED}`).then(() => true, () => false);
      });
    } catch (error) {
      const wasStopped = stopping.signal.aborted;
      const isHooks = !wasStopped && isRefusal(error, "hook-failed");
      await this.#end(
        agent,
        tab,
        isHooks ? failureOf(error).message.replace(/(?<=\.) .*/, "") : null,
      );
      throw wasStopped ? refusal("hooks-stopped") : error;
    }
    await this.#end(
      agent,
      tab,
      hasFailedAfter ? "Git finished, but a hook failed after it." : null,
    );
  }

  /** Runs a push that failed once more, where the owner can read why. Says if it succeeded now. */
  async show(
    agent: Agent,
    { git, args, options, programs }: Command,
    why: string,
  ): Promise<boolean> {
    const { words, env } = git.commandLine(args, { ...WITH_HOOKS, ...options, env: programs.env });
    const script =
      `set -o pipefail; "$@" 2>&1 </dev/null | /usr/bin/env -i LC_ALL=C PATH=/usr/bin:/bin sed -E ${
        quote(WITHOUT_TOKENS)
      }`;
    const tab = this.host.tabs.open({
      agent,
      kind: "git",
      title: "Push",
      file: "/bin/bash",
      args: ["-c", script, "push", ...words],
      env,
    });
    const { code, signal } = await tab.terminal.exited;
    const succeeded = code === 0 && !signal;
    await this.#end(agent, tab, succeeded ? null : why);
    return succeeded;
  }

  async #end(agent: Agent, tab: Tab, sentence: string | null): Promise<void> {
    const { terminal, about } = tab;
    if (terminal.running) signal(terminal.pid, "SIGKILL");
    await terminal.exited;
    if (sentence === null) return this.host.tabs.remove(tab);
    this.#failures.set(agent, { terminal: about.id, sentence });
    this.host.changes.notify();
  }
}

/** Returns the settings under which git runs the scripts. The hooks do not inherit those. */
async function wrapHooks(
  hooks: Hook[],
  { folder, device }: { folder: string; device: string },
): Promise<string[]> {
  const settings = [`core.hooksPath=${folder}`];
  // A configured hook has one command for all its events.
  for (const [index, { event, key, program }] of hooks.entries()) {
    const script = `${folder}/${key ? index : event}`;
    const start = key ? `/bin/sh -c ${quote(`${program} "$@"`)} ${quote(program)}` : quote(program);
    await Deno.writeTextFile(
      script,
      `#!/bin/sh
unset GIT_CONFIG_PARAMETERS
${start} "$@" >>${quote(device)} 2>&1 && exit
status=$?
printf '\\n${FAILED} %s\\n' ${
        hooks.filter((hook) => key ? hook.key === key : hook.event === event)
          .map((hook) => hook.event).join(" ")
      } >&2
: >${quote(`${folder}/${FAILED}`)}
exit $status
`,
      { mode: 0o700 },
    );
    // Git would skip it without a word.
    if (!isProgram(script)) throw refusal("scratch-noexec");
    if (key) settings.push(`${key}=${quote(script)}`);
  }
  return settings;
}
