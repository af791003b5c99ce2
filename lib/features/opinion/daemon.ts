/**
 * A second opinion. The reviewer is a CLI that answers one prompt, in an empty folder and with no
 * tool that changes anything. It gets the diff as text, so no setting of the branch's steers it.
 */
import * as z from "zod";
import { discard } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { findCli } from "../../core/agents/find_cli.ts";
import { loginOf } from "../../core/agents/from_checkout.ts";
import { anAgent, owners } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { run } from "../../os/process/run.ts";
import { failureOf } from "../../protocol/answer.ts";
import { diffOf } from "../review/scan.ts";
import type { AddComments } from "../review/sending.ts";
import { findingsIn, MAX_FINDINGS, reviewPrompt } from "./prompt.ts";
import { refusal } from "./refusals.ts";

export const OPINION_NEEDS = [
  "agents",
  "changes",
  "clis",
  "feed",
  "home",
  "loginShell",
  "projects",
  "settings",
] as const;

const MAX_DIFF_BYTES = 500_000;
/** Lines around each change: the first that fits. */
const CONTEXTS = [200, 20, 3];
const LIMITS = { timeoutMs: 15 * 60_000, maxBytes: 1024 * 1024 };

export function opinionFeature(host: Needs<typeof OPINION_NEEDS> & { addComments: AddComments }) {
  const { agents, changes, clis, feed, home, loginShell, projects, settings } = host;
  const running = new Map<Agent, { cli: AgentCli; stop: AbortController }>();
  const stop = (agent: Agent) => running.get(agent)?.stop.abort();

  async function diffFor(agent: Agent): Promise<string> {
    const git = await projects.worktreeOf(agent);
    for (const lines of CONTEXTS) {
      const scan = { began: agent.record, scratch: home.scratch };
      const diff = await diffOf(git, scan, [`--unified=${lines}`]);
      if (diff.length === 0) throw refusal("opinion-nothing");
      if (diff.length <= MAX_DIFF_BYTES) return diff.toString();
    }
    throw refusal("opinion-too-large");
  }

  async function review(agent: Agent, cli: AgentCli, signal: AbortSignal): Promise<number> {
    if (!cli.askArguments) throw refusal("opinion-cli");
    agent.requireWorktree();
    // It signs in as an agent of this project would.
    const { login: { env } } = await loginOf(host, agent);
    const { program } = await findCli(cli, loginShell, settings.cliPath(cli.id));
    const input = reviewPrompt(agent.record.title, await diffFor(agent));
    if (signal.aborted) throw refusal("withdrawn");
    const id = crypto.randomUUID();
    const cwd = `${home.scratch}/${id}`;
    await Deno.mkdir(cwd, { recursive: true });
    const args = cli.askArguments(env);
    const { end, stdout, trouble } = await run(program, {
      ...LIMITS,
      args,
      cwd,
      env,
      input,
      signal,
    })
      .finally(() => discard(cwd));
    if (signal.aborted) throw refusal("withdrawn");
    if (end === "timeout") throw refusal("opinion-timeout");
    const answer = stdout.toString().trim();
    if (end !== 0 || !answer) throw trouble ?? refusal("opinion-failed");

    const findings = findingsIn(answer);
    const comments = findings.slice(0, MAX_FINDINGS)
      .map((finding, index) => ({ ...finding, key: `${id} ${index}`, author: cli.name }));
    await host.addComments(agent, "opinion", comments);
    const more = findings.length > MAX_FINDINGS ? ` Changes has the first ${MAX_FINDINGS}.` : "";
    feed.add(
      agent.id,
      "status",
      `Findings in ${cli.name}'s second opinion: ${findings.length}.${more}`,
    );
    return comments.length;
  }

  return {
    commands: {
      /** Resolves once the findings are in Changes. It goes on if the window closes. */
      "opinion.ask": owners(
        "get a second opinion",
        anAgent.extend({ cli: z.string().max(100) }),
        async (args) => {
          const [agent, cli] = [agents.get(args.id), clis.named(args.cli)];
          if (running.has(agent)) throw refusal("opinion-running");
          const stop = new AbortController();
          running.set(agent, { cli, stop });
          changes.notify();
          try {
            return { findings: await review(agent, cli, stop.signal) };
          } catch (error) {
            if (agents.has(agent)) {
              feed.add(agent.id, "status", `No second opinion: ${failureOf(error).message}`);
            }
            throw error;
          } finally {
            running.delete(agent);
            changes.notify();
          }
        },
      ),
      "opinion.stop": owners("stop a second opinion", anAgent, ({ id }) => stop(agents.get(id))),
    },
    hooks: {
      paused: (agent) => agent.status === "archived" && stop(agent),
      deleting: stop,
      daemonStopping: () => [...running.keys()].forEach(stop),
    },
    /** The name of the CLI that is reading its changes. */
    agentState: (agent) => ({ reviewer: running.get(agent)?.cli.name ?? null }),
  } satisfies Feature;
}
