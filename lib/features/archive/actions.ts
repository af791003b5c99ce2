/** Archive, restore and delete. In each, processes stop first and the record changes last. */
import { existsSync } from "node:fs";
import type { Agent } from "../../core/agents/agent.ts";
import type { Parts } from "../../core/agents/parts.ts";
import { withNothingRunning } from "../../core/agents/stop.ts";
import { removeWorktree } from "../../core/git/worktree.ts";
import { run } from "../../os/process/run.ts";
import { Refusal } from "../../core/refusals.ts";
import { deleteQuestion } from "../../core/sheets/questions.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { projectWork } from "../skills/folders.ts";
import { readyWorktree } from "../../core/agents/ready_worktree.ts";
import { Archive } from "./layout.ts";
import { type Losses, lossesOf } from "./losses.ts";
import { checkPackable, checkUnlocked, pack } from "./pack.ts";
import { unpack } from "./unpack.ts";

const DISK_TIMEOUT_MS = 120_000;

/** A worktree that Pond adopted stays where it is. */
export async function archiveAgent(parts: Parts, agent: Agent): Promise<void> {
  const { projects, settings, home } = parts;
  const { repo, adopted } = agent.record;
  if (agent.status === "archived") return;
  // Checked before anything is stopped, so that a refusal leaves the agent at work.
  if (!adopted && !new Archive(home, agent).exists) {
    await checkPackable(await projects.of(agent), agent);
  }
  await settings.ready;
  await withNothingRunning(parts, agent, async () => {
    if (agent.status === "archived") return;
    if (!adopted) {
      const project = await projects.of(agent);
      await projects.inTurn(repo, async () => {
        await unpack(parts, agent, project);
        await pack(parts, agent, project);
      });
    }
    agent.end("archived");
  });
}

export function restoreAgent(parts: Parts, agent: Agent): Promise<void> {
  return agent.lifecycle.run(async () => {
    const { agents, projects, home } = parts;
    if (!agents.has(agent)) throw new Refusal("no-such-agent");
    if (agent.status !== "archived" && !new Archive(home, agent).exists) return;
    if (!agent.record.adopted) await readyWorktree(parts, agent, await projects.of(agent));
    agent.end("stopped");
  });
}

export async function deleteAgent(parts: Parts, agent: Agent, asker: Asker): Promise<void> {
  const project = await parts.projects.of(agent).catch(() => null);
  if (project && !agent.record.adopted) await checkUnlocked(project, agent);
  let losses = await lossesOf(parts, agent);
  // The agent works on while the sheet is open. If there is more to lose by then, it asks again.
  while (parts.agents.has(agent)) {
    await parts.sheets.ask(deleteQuestion(agent.record, losses), asker);
    await withNothingRunning(parts, agent, async () => {
      const shown = JSON.stringify(losses);
      losses = await lossesOf(parts, agent);
      if (JSON.stringify(losses) === shown) await remove(parts, agent, losses);
    });
  }
}

async function remove(
  { home, projects, agents, settings }: Parts,
  agent: Agent,
  { branch }: Losses,
): Promise<void> {
  const { repo, adopted } = agent.record;
  const path = agent.worktree;
  if (!adopted) {
    // The repository may be gone, and the agent must still be removable.
    const project = await projects.open(repo).catch(() => null);
    await projects.inTurn(repo, async () => {
      if (existsSync(path)) {
        if (await Deno.realPath(path) !== path) throw new Refusal("foreign-worktree");
        await Deno.remove(path, { recursive: true });
      }
      if (project) await removeWorktree(project, path);
      await new Archive(home, agent).remove(project);
      if (branch) await project?.text(["branch", "--delete", "--force", "--", branch]);
    });
  }
  await Deno.remove(projectWork(home, path), { recursive: true }).catch(() => {});
  agents.remove(agent);
  await settings.forgetAgent(agent.id);
}

export async function diskUse({ home }: Parts, agent: Agent): Promise<number> {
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
  if (Number.isNaN(kilobytes)) throw new Refusal("disk-unknown");
  return kilobytes * 1024;
}
