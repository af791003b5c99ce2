/** What the owner reads of a pull request, and has the agent see to. Each prompt waits in its queue. */
import type { Agent } from "../../core/agents/agent.ts";
import { anAgent, owners } from "../../core/callers/command.ts";
import type { GitHub } from "../../core/git/github.ts";
import type { WholePullRequest } from "../../core/git/pull_request.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Check } from "./api.ts";
import type { GitTabs } from "./git_tab.ts";
import type { ShipHost } from "./host.ts";
import { survey } from "./marks.ts";
import { checksPrompt, outputPrompt, PROPOSAL_PROMPT, resolvePrompt } from "./prompts.ts";
import { refusal } from "./refusals.ts";
import type { RemoteKeeper } from "./remote_keeper.ts";

const MAX_LOGS = 5;
const MAX_OUTPUT_LINES = 200;

export function askingCommands(host: ShipHost & { remotes: RemoteKeeper; gitTabs: GitTabs }) {
  const { agents, projects, queues, remotes } = host;
  /** `waitsFor` says why the agent does not get it at once. */
  const asking = (
    wants: string,
    promptFor: (agent: Agent) => string | Promise<string>,
    options: { isUnstored?: true } = {},
  ) =>
    owners(wants, anAgent, async ({ id }) => {
      const agent = agents.get(id);
      const { waitsFor } = await queues.add(agent, { text: await promptFor(agent), ...options });
      return { waitsFor };
    });

  return {
    /** The first failing checks, each with the end of its log. */
    "ship.logs": owners("read the logs of checks", anAgent, async ({ id }) => {
      const { github, pullRequest } = await remotes.openPullRequest(agents.get(id));
      return logsOf(github, pullRequest);
    }),
    "ship.sendChecks": asking("send failing checks", async (agent) => {
      const { github, pullRequest } = await remotes.askGitHub(agent);
      const failing = pullRequest?.checks.filter(({ state }) => state === "failing").length;
      if (!failing) throw refusal("no-failing-checks");
      const logs = await logsOf(github!, pullRequest!);
      return checksPrompt(pullRequest!.number, logs, failing - logs.length);
    }),
    /** What a hook or a push that failed has left in its terminal. */
    "ship.sendOutput": asking("send a hook's output", (agent) => {
      const failure = host.gitTabs.failureOf(agent);
      if (!failure) throw refusal("no-output");
      const output = host.tabs.get(failure.terminal).terminal.text(MAX_OUTPUT_LINES);
      return outputPrompt(failure.sentence, output);
    }, { isUnstored: true }),
    "ship.askToResolve": asking("ask to resolve conflicts", async (agent) => {
      const { rivals } = await survey(
        await projects.worktreeOf(agent),
        agent.record,
        host.home.scratch,
      );
      if (rivals.length === 0) throw refusal("no-conflict");
      return resolvePrompt(rivals);
    }),
    "ship.askToPropose": asking("ask for a proposal", () => PROPOSAL_PROMPT),
  };
}

/** Only GitHub Actions has logs there. Any other check has its own summary. */
function logsOf(
  github: GitHub,
  { checks }: WholePullRequest,
): Promise<(Check & { log: string })[]> {
  const failing = checks.filter(({ state }) => state === "failing").slice(0, MAX_LOGS);
  return Promise.all(failing.map(async ({ job, summary, ...check }) => ({
    ...check,
    log: job === null ? summary : await github.endOfLog(job)
      .catch((error) => `[Pond could not read the log. ${failureOf(error).message}]`),
  })));
}
