import type { Invocation, Output, Subcommand } from "../../core/callers/subcommand.ts";
import { isRefusal, refusal } from "../../core/refusals.ts";
import { system } from "../../os/platform/system.ts";
import { print, revokeAll } from "../../os/process/own.ts";
import type { Channel } from "../../protocol/channel.ts";
import { connectIfRunning, connectOrStart } from "../../protocol/start_daemon.ts";
import type { Commands } from "../daemon/api.ts";

const NOT_RUNNING: Output = { json: { running: false }, text: "The daemon is not running." };

async function statusOf(client: Channel<Commands>): Promise<Output> {
  const status = await client.call("daemon.status", {});
  const { version, pid, agents, outdated } = status;
  const advice = outdated
    ? "\nAnother version is installed. Run `pond daemon restart` to use it."
    : "";
  const count = `${agents} ${agents === 1 ? "agent" : "agents"}`;
  return { json: status, text: `pond-ptyd ${version} (pid ${pid}) is running ${count}.${advice}` };
}

/** Resolves with the digests of each agent's queued prompts. An older daemon gives none. */
async function stopDaemon(client: Channel<Commands>): Promise<Record<string, string[]>> {
  const stopped = await client.call("daemon.stop", {});
  await client.closed;
  return stopped?.queued ?? {};
}

/** Replaces any daemon with one from this install and environment, and resumes its agents. */
async function restart({ home, root, env }: Invocation): Promise<Channel<Commands>> {
  const old = await connectIfRunning<Commands>(home());
  const agents = await old?.call("agent.list", {}) ?? [];
  const hadWindow = (await old?.call("daemon.status", {}))?.window;
  const queued = old ? await stopDaemon(old) : {};
  const client = await connectOrStart<Commands>({ home: home(), root, env });
  const warn = (about: string) => (error: { message: string }) =>
    print(Deno.stderr, `pond: ${about}: ${error.message}`);
  if (hadWindow) await client.call("window.open", {}).catch(warn("window"));
  let isWhole = true;
  /** Each is said once, with the agents that it is about. */
  const warned = new Map<string, string[]>();
  for (const { id } of agents.filter(({ pid, status }) => pid !== null || status === "starting")) {
    await client.call("agent.resume", { id, queued: queued[id] }).then(({ warnings }) => {
      for (const message of warnings) warned.set(message, [...warned.get(message) ?? [], id]);
    }, (error) => {
      warn(id)(error);
      isWhole = false;
    });
  }
  for (const [message, ids] of warned) warn(ids.join(", "))({ message });
  if (!isWhole) throw refusal("not-resumed");
  return client;
}

export const daemon: Subcommand = {
  usage: "status|stop|restart",
  summary: "Ask after, stop or restart the daemon",
  details:
    "status never starts it. stop also stops every agent.\nrestart resumes the agents that were running, under the installed version.\nIt cuts off any turn in progress, stops Run commands and closes other terminals.",
  operands: [1, 1],
  async run(invocation) {
    const [action] = invocation.operands;
    if (action === "restart") return statusOf(await restart(invocation));
    if (action !== "status" && action !== "stop") {
      throw refusal("bad-usage", "`pond daemon` takes status, stop or restart.");
    }
    const client = await connectIfRunning<Commands>(invocation.home());
    revokeAll();
    if (!client) return NOT_RUNNING;
    if (action === "status") return statusOf(client);
    await stopDaemon(client);
    return { ...NOT_RUNNING, text: "The daemon has stopped." };
  },
};

/** What `pond` does with no subcommand. */
export const openWindow: Subcommand = {
  usage: "",
  summary: "Open the window",
  options: {
    "--notification": { value: "KEY", about: "For Pond.app: go to what a notification is about" },
  },
  operands: [0, 0],
  async run(invocation) {
    const { home, root, env } = invocation;
    const hasDisplay = system.hasDisplay(env);
    const running = await connectIfRunning<Commands>(home());
    if (!running && !hasDisplay) throw refusal("no-display");
    const client = running ?? await connectOrStart<Commands>({ home: home(), root, env });
    try {
      await client.call("window.open", { notification: invocation.value("--notification") });
    } catch (error) {
      // The daemon keeps the display that it was started on, and that may not be this one.
      if (!running || !hasDisplay || !isRefusal(error, "no-display", "window-failed")) throw error;
      if ((await client.call("daemon.status", {})).agents > 0) {
        throw isRefusal(error, "no-display") ? refusal("daemon-no-display") : error;
      }
      await (await restart(invocation)).call("window.open", {});
    }
    return { json: { window: true }, text: "" };
  },
};
