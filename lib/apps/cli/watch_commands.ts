/** Following agents from a script. */
import { MAX_RUNNING_AGENTS } from "../../base/limits.ts";
import { visible } from "../../base/text/visible.ts";
import { statusOf } from "../../core/agents/status_subcommand.ts";
import { number } from "../../core/callers/operands.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { isRefusal, refusal } from "../../core/refusals.ts";
import { print } from "../../os/process/own.ts";
import type { Agent, Commands, Status } from "../daemon/api.ts";

const AT_REST = "needs-you,idle,failed,stopped,archived";

const lineOf = (agent: Agent) => `${agent.id} ${statusOf(agent).text}`;

export const wait: Subcommand<Commands> = {
  usage: "ID... [--all] [--status S[,S]] [--timeout SECONDS]",
  summary: "Wait until an agent has one of some statuses",
  details:
    "With several, it prints the first that has one.\nAn agent whose next queued prompt is about to go does not count as idle.",
  options: {
    "--all": { about: "Wait until each of them has had one" },
    "--status": {
      value: "S[,S]",
      about:
        "starting, working, needs-you, idle, failed, stopped or archived (default: the last five)",
    },
    "--timeout": { value: "SECONDS", about: "Give up with exit code 4 (default: never)" },
  },
  operands: [1, MAX_RUNNING_AGENTS],
  async run(invocation) {
    const { operands: ids, has, value, connect } = invocation;
    const statuses = (value("--status") ?? AT_REST).toLowerCase().split(/[\s,]+/)
      .filter(Boolean) as Status[];
    if (statuses.length === 0) throw refusal("bad-argument", "--status is empty.");
    const seconds = number(invocation, "--timeout");
    const client = await connect();
    if (ids.length === 1 && !has("--all")) {
      return statusOf(await client.call("agent.wait", { id: ids[0], statuses, seconds }));
    }
    /** Null if the time runs out. */
    const waitFor = (id: string, seconds?: number) =>
      client.call("agent.wait", { id, statuses, seconds })
        .catch((error) => isRefusal(error, "wait-timeout") ? null : Promise.reject(error));
    // They have each named an agent, so they are no outside text.
    const late = (ids: string[]) => refusal("wait-timeout", `Still waiting for ${ids.join(", ")}.`);
    if (has("--all")) {
      const reached = await Promise.all(ids.map((id) => waitFor(id, seconds)));
      if (reached.includes(null)) throw late(ids.filter((_, i) => !reached[i]));
      const agents = reached.filter((agent) => agent !== null);
      return { json: agents, text: agents.map(lineOf).join("\n") };
    }
    // A first look finds any wrong id, and gives a tie to the one that was named first.
    const now = await Promise.all(ids.map((id) => waitFor(id, 0)));
    const first = now.find(Boolean) ?? await Promise.race(ids.map((id) => waitFor(id, seconds)));
    if (!first) throw late(ids);
    return { json: first, text: lineOf(first) };
  },
};

export const events: Subcommand<Commands> = {
  usage: "",
  summary: "Print each agent's status, then each change as it happens",
  details: "With --json, each line is one object. It runs until it is ended or the daemon stops.",
  operands: [0, 0],
  async run({ has, connect }) {
    const client = await connect();
    let after: number | undefined;
    while (true) {
      const { events, count } = await client.call("agent.events", { after });
      after = count;
      for (const event of events) {
        const { at, agent, status, reason, title } = event;
        const words = [at, agent, status, reason ? `${title} (${reason})` : title];
        const line = has("--json") ? JSON.stringify(event) : visible(words.join("  "));
        if (!print(Deno.stdout, line)) return;
      }
    }
  },
};
