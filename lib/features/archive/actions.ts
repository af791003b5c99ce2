/** Archive, restore and delete. In each, processes stop first and the record changes last. */
import { existsSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { removeWorktree } from "../../core/git/worktree.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { removeGroupFolder } from "../../core/worktrees/group_folder.ts";
import { run } from "../../os/process/run.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";
import { type Losses, lossesOf } from "./losses.ts";
import { checkPackable, checkUnlocked, pack } from "./pack.ts";
import { checkPlaces, checkPresent, checkRemovable } from "./places.ts";
import { deleteQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import type { Slimming } from "./slimming.ts";
import { removeTree } from "./trees.ts";
import { unpack } from "./unpack.ts";

const DISK_TIMEOUT_MS = 120_000;

/** If `job` fails, the failure says what was ended for it. */
async function afterStopping(
  { lifecycle, tabs }: ArchiveHost,
  agent: Agent,
  job: () => Promise<void>,
): Promise<void> {
  const wasActive = agent.isActive;
  const hadTabs = tabs.of(agent.id).length > 0;
  await lifecycle.withNothingRunning(agent, job).catch((error) => {
    if (agent.isActive || !(wasActive || hadTabs)) throw error;
    throw new Refusal(
      failureOf(error),
      wasActive
        ? "Pond stopped the agent and closed its terminals, but could not finish. Resume the agent to go on with it."
        : "Pond closed the agent's terminals, but could not finish.",
    );
  });
}

/** A worktree that Pond adopted stays where it is. */
export async function archiveAgent(
  host: ArchiveHost,
  agent: Agent,
  slimming: Slimming,
): Promise<void> {
  const { projects, settings, home } = host;
  const { adopted } = agent.record;
  if (agent.status === "archived") return;
  await checkPlaces(home, agent);
  if (!adopted) await checkPresent(home.archive);
  // Checked before anything is stopped, so that a refusal leaves the agent at work.
  if (!adopted && !new Archive(home, agent).exists) {
    await checkPackable(await projects.of(agent), agent);
  }
  await settings.ready;
  await afterStopping(host, agent, async () => {
    if (agent.status === "archived") return;
    if (adopted) return agent.end("archived");
    const project = await projects.of(agent);
    await unpack(host, agent, project);
    const later = await pack(host, agent, project).catch(async (error) => {
      await unpack(host, agent, project).catch(() => {});
      throw error;
    });
    agent.end("archived");
    slimming.start(agent, later);
  });
}

export function restoreAgent(host: ArchiveHost, agent: Agent, asker: Asker): Promise<void> {
  return agent.lifecycle.run(async () => {
    const { agents, projects, home } = host;
    if (!agents.has(agent)) throw refusal("no-such-agent");
    if (agent.status !== "archived" && !new Archive(home, agent).exists) return;
    agent.clearWarnings();
    if (!agent.record.adopted) {
      await host.lifecycle.readyWorktree(agent, { project: await projects.of(agent), asker });
    }
    agent.end("stopped");
  });
}

export async function deleteAgent(host: ArchiveHost, agent: Agent, asker: Asker): Promise<void> {
  await checkPlaces(host.home, agent);
  await host.settings.ready;
  const project = await host.projects.of(agent).catch(() => null);
  if (project && !agent.record.adopted) await checkUnlocked(project, agent);
  let losses = await lossesOf(host, agent);
  // The agent works on while the sheet is open. If there is more to lose by then, it asks again.
  while (host.agents.has(agent)) {
    await host.sheets.ask(deleteQuestion(agent.record, losses, agent.cli.name), asker);
    await afterStopping(host, agent, async () => {
      const shown = JSON.stringify(losses);
      losses = await lossesOf(host, agent);
      if (JSON.stringify(losses) === shown) await remove(host, agent, losses);
    });
  }
}

async function remove(
  { home, projects, agents, hooks, settings }: ArchiveHost,
  agent: Agent,
  { branch }: Losses,
): Promise<void> {
  const { repo, adopted } = agent.record;
  const path = agent.worktree;
  if (!adopted) {
    // The repository may be gone, and the agent must still be removable.
    const project = await projects.open(repo).catch(() => null);
    if (existsSync(path)) {
      await checkRemovable(home, path);
      // Its `.git` file goes last, so that a delete that is cut short passes that check again.
      for (const { name } of await Array.fromAsync(Deno.readDir(path)).catch(() => [])) {
        if (name !== ".git") await removeTree(`${path}/${name}`);
      }
      await removeTree(path);
    }
    const archive = new Archive(home, agent);
    if (project) {
      await projects.inTurn(repo, async () => {
        await removeWorktree(project, path);
        await archive.removeRef(project);
      });
    }
    await archive.removeFolder();
    if (project && branch) {
      const args = ["branch", "--delete", "--force", "--", branch];
      await projects.inTurn(repo, () => project.text(args));
    }
    removeGroupFolder(agent, agents.all);
  }
  await hooks.run("deleting", agent);
  agents.remove(agent);
  await settings.forgetAgent(agent.id);
}

export async function diskUse({ home }: ArchiveHost, agent: Agent): Promise<number> {
  const folder = [new Archive(home, agent).folder, agent.worktree].find(existsSync);
  if (!folder) return 0;
  const limits = { timeoutMs: DISK_TIMEOUT_MS, maxBytes: 64 * 1024 };
  const { stdout } = await run("/usr/bin/du", {
    args: ["-sk", folder],
    cwd: "/",
    env: {},
    ...limits,
  });
  const kilobytes = Number.parseInt(stdout.toString());
  if (Number.isNaN(kilobytes)) throw refusal("disk-unknown");
  return kilobytes * 1024;
}
