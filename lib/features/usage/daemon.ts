/** Each agent's cost and context use, and each account's limits. */
import * as z from "zod";
import { logFault } from "../../base/log.ts";
import { troubleOf } from "../../base/trouble.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Limit } from "../../core/agents/agent_cli.ts";
import type { Run } from "../../core/agents/run.ts";
import { AGENT, command } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { newerLimit, spend, type Spending } from "./ledger.ts";
import { resetWords } from "./resets.ts";

export const USAGE_NEEDS = ["agents", "changes", "clock", "database", "hooks"] as const;

/** No allowance lasts longer, and a wrong time would outrank every later report. */
const MAX_RESET_MS = 32 * 24 * 60 * 60 * 1000;
const MAX_COST_USD = 1e7;

const Row = z.object({
  agent: z.string(),
  earlier: z.number().min(0),
  counted: z.number().min(0),
  conversation: z.string(),
});

export function usageFeature(
  { agents, changes, clock, database, hooks }: Needs<typeof USAGE_NEEDS>,
) {
  const spent = new Map<string, Spending>();
  const runs = new WeakMap<Run, { contextPercent: number | null }>();
  const limits = new Map<string, Limit & { cli: string }>();
  const current = () =>
    [...limits.values()].filter(({ resetsAt }) => resetsAt === null || resetsAt > clock.now());

  async function read(agent: Agent, told?: unknown): Promise<void> {
    const { live, cli, record: { conversation, transcript } } = agent;
    if (!live) return;
    const login = live.plan.installed.login.env;
    const usage = await cli.readUsage?.({
      told,
      conversation: { id: conversation, transcript },
      login,
    });
    if (usage && agents.has(agent)) {
      const { costUsd, contextPercent } = usage;
      if (costUsd !== null && costUsd <= MAX_COST_USD) {
        const isNewRun = !runs.has(live.run);
        keep(agent, spend(spent.get(agent.id), { costUsd, conversation, isNewRun }));
      }
      runs.set(live.run, { contextPercent: contextPercent && Math.min(100, contextPercent) });
      for (const limit of usage.limits) {
        if ((limit.resetsAt ?? 0) > clock.now() + MAX_RESET_MS) continue;
        const key = `${cli.id} ${limit.name}`;
        limits.set(key, { ...newerLimit(limits.get(key), limit), cli: cli.id });
      }
      changes.notify();
    }
    const ends = current().filter((limit) => limit.cli === cli.id && limit.percent >= 100)
      .flatMap(({ resetsAt }) => resetsAt ?? []);
    agent.limitResets = ends.length > 0 ? resetWords(Math.max(...ends), clock.now()) : null;
    for (const limit of usage?.limits ?? []) await hooks.run("limitReported", limit);
  }

  function keep({ id }: Agent, spending: Spending): void {
    const before = spent.get(id);
    spent.set(id, spending);
    if (
      spending.counted === (before?.counted ?? 0) && spending.earlier === (before?.earlier ?? 0)
    ) {
      return;
    }
    try {
      database.prepare(
        "INSERT OR REPLACE INTO spending VALUES (:id, :earlier, :counted, :conversation)",
      ).run({ id, ...spending });
    } catch (error) {
      // On a full disk, the next report stores it.
      if (!troubleOf(error)) throw error;
    }
  }

  const statuses = new WeakMap<Agent, string>();
  changes.listen(() => {
    for (const agent of agents.all) {
      if (statuses.get(agent) === agent.status) continue;
      statuses.set(agent, agent.status);
      read(agent).catch((error) => logFault("reading usage", error));
    }
  });

  return {
    commands: {
      "self.usage": command({
        wants: "report its usage",
        access: AGENT,
        quiet: true,
        args: z.object({ told: z.unknown() }),
        run: ({ told }, { caller }) => read(agents.calling(caller), told),
      }),
    },
    hooks: {
      daemonStarting() {
        for (const row of database.prepare("SELECT * FROM spending").all()) {
          const { agent, ...spending } = Row.safeParse(row).data ?? {};
          if (agent) spent.set(agent, spending as Spending);
        }
      },
      deleting: ({ id }) => spent.delete(id),
    },
    agentState({ id, live }) {
      const spending = spent.get(id);
      return {
        costUsd: spending ? spending.earlier + spending.counted : null,
        contextPercent: (live && runs.get(live.run)?.contextPercent) ?? null,
      };
    },
    state: () => ({ limits: current() }),
  } satisfies Feature;
}
