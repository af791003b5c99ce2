import { once } from "node:events";
import { existsSync } from "node:fs";
import * as z from "zod";
import { trace } from "../../base/trace.ts";
import type { Agent, Hooks } from "../../core/agents/agent.ts";
import type { ToolUse, ToolVerdict } from "../../core/agents/agent_cli.ts";
import { forgetContained, noteContained } from "../../core/agents/was_contained.ts";
import { owners, repo } from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import { hidesSecrets, WAITING_SIGNAL } from "../../core/sandbox/enter.ts";
import { RESERVED } from "../../core/worktrees/steering/files.ts";
import { MAX_ORIGIN_LENGTH } from "../browser/limits.ts";
import type { ContainedState } from "./api.ts";
import { gate, outsidePath } from "./gate.ts";
import type { ContainedHost } from "./host.ts";
import { spellings } from "./network/host_guard.ts";
import { REFUSALS } from "./refusals.ts";
import { removeOwn } from "./room.ts";
import { Rooms } from "./rooms.ts";
import { forgetProject } from "./settings.ts";
import { freeReserved } from "./worktree_files.ts";

const aHost = z.object({ repo, host: z.string().max(MAX_ORIGIN_LENGTH) });

export function containedFeature(host: ContainedHost & { hasSkill(agent: Agent): boolean }) {
  const { agents, home, settings, steering } = host;
  const rooms = new Rooms(host);
  const { grants, stops } = rooms;
  host.hooks.add(rooms.gits.hooks);
  const removeFolders = async (agent: Agent) => {
    await rooms.close(agent);
    await removeOwn(`${home.contained}/${agent.id}`);
  };

  function checkTool(agent: Agent, use: ToolUse): ToolVerdict {
    const room = rooms.of(agent)?.room;
    if (!room) return { refusal: REFUSALS["contain-ended"].message };
    const { policy, folders, plans } = room;
    const named = "path" in use ? use.path : null;
    const path = named && outsidePath(named, policy);
    const traced = path === null ? null : trace(path);
    const real = traced?.real ?? "";
    const isOwnPlan = "path" in use && Boolean(use.isPlan?.(real)) &&
      (plans.has(real) || !existsSync(real));
    const [worktree, own] = [policy.write[0], [folders.home, folders.temp]];
    const code = gate(use, { policy, worktree, own, traced, isOwnPlan, steering });
    if (isOwnPlan) plans.add(real);
    if (!code) return path === named ? {} : { path: path! };
    const { message } = REFUSALS[code];
    if (use.does === "unknown") stops.addTool(agent, { does: "tool", what: use.tool }, message);
    else if (use.does !== "nothing-more" && named) {
      stops.addTool(agent, { does: use.does, what: named }, message);
    }
    return { refusal: message };
  }

  function view(agent: Agent): ContainedState | null {
    const open = rooms.of(agent);
    if (!open && !agent.isContained) return null;
    const { blocked, stopped } = stops.of(agent);
    const granted = spellings(grants.of(agent.record.repo));
    return {
      backEnd: open?.room.backEnd.name ?? null,
      holdsFiles: !open || hidesSecrets(open.room.backEnd),
      ports: open?.room.network.published ?? [],
      takenPorts: open?.room.network.taken ?? [],
      withheld: open?.withheld ?? [],
      blocked: blocked.filter(({ origin, why }) => why === "local" || !granted.includes(origin)),
      stopped,
    };
  }

  const hooks: Partial<Hooks> = {
    canContain: (cli) => rooms.canContain(cli),
    contain(agent, env) {
      noteContained(host, agent);
      return rooms.enter(agent, env);
    },
    uncontain: (agent) => rooms.lift(agent),
    beforeLaunch(_, plan) {
      if (!plan.containment) return;
      if (plan.confinement === "off") plan.confinement = plan.containment;
      // The screen is outside.
      plan.servers = {};
    },
    async beforeSetup(agent, { signal }) {
      // An installer would not wait as long as the sheet does.
      if (agent.isContained && !signal.aborted) {
        await Promise.race([grants.settled(agent.record.repo), once(signal, "abort")]);
      }
      return () => Promise.resolve();
    },
    runEnded: (agent) => rooms.closeUnlessNeeded(agent),
    async toolCall(agent, use) {
      if (!agent.live?.plan.containment) return {};
      await rooms.publish(agent);
      // A skill's gate lets less by, but for the skill's own files.
      return host.hasSkill(agent) ? {} : checkTool(agent, use);
    },
    beforeBrowsing: (agent) => rooms.publish(agent),
    async paused(agent) {
      await (agent.status === "archived" ? removeFolders(agent) : rooms.publish(agent));
    },
    async deleting(agent) {
      await removeFolders(agent);
      forgetContained(host, agent);
    },
    async projectRemoved(repo) {
      await forgetProject(settings, repo).finally(() => rooms.applyGrants());
    },
    settingsReloaded: () => rooms.applyGrants(),
    daemonStarting() {
      Deno.addSignalListener(WAITING_SIGNAL, () => rooms.wakeWanted(agents.all));
      host.changes.listen(() =>
        rooms.wakeWanted(agents.all.filter(({ status }) => status === "working"))
      );
      // A daemon that was killed has left these.
      const used = agents.all.filter(({ id }) => existsSync(`${home.contained}/${id}/tmp`));
      for (const { worktree, workingFolder } of used) {
        freeReserved(
          RESERVED.flatMap((name) => [`${worktree}/${name}`, `${workingFolder}/${name}`]),
        );
      }
    },
    daemonStopping: () => rooms.closeAll(),
  };

  return {
    commands: {
      /** The window sends it only for a guarded click. */
      "contained.grant": owners(
        "let contained agents reach a host",
        aHost,
        ({ repo, host }) => grants.add(repo, [host]),
      ),
      "contained.revoke": owners(
        "keep contained agents from a host",
        aHost,
        ({ repo, host }) => grants.revoke(repo, host),
      ),
    },
    hooks,
    agentState: (agent) => ({ containment: view(agent) }),
    projectState: (repo) => ({ hosts: grants.of(repo) }),
  } satisfies Feature;
}
