/**
 * Moves a worktree's folder into its archive and back, also between file systems. Wherever this is
 * cut short, the whole folder is in `files` if that exists, and otherwise in `transit` if that does.
 */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { lstat, setAside } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Archive } from "./layout.ts";
import { refusal } from "./refusals.ts";
import { copyTree, flushTree, removeTree, renamed } from "./trees.ts";

export async function moveIn(agent: Agent, archive: Archive): Promise<void> {
  if (await renamed(agent.worktree, archive.files)) return;
  if (!await renamed(agent.worktree, archive.transit)) throw refusal("archive-unmovable");
  await copyTree(archive.transit, archive.spare, agent.id);
  await flushTree(archive.spare);
  await Deno.rename(archive.spare, archive.files);
  await removeTree(archive.transit);
}

export async function moveOut(agent: Agent, archive: Archive): Promise<void> {
  const path = agent.worktree;
  if (!existsSync(archive.files) && !existsSync(archive.transit)) return;
  if (await lstat(path)) {
    await setAside(path);
    agent.warn(
      "Something had made the worktree's folder again. It was moved to a .leftover folder beside it.",
    );
  }
  await Deno.mkdir(dirname(path), { recursive: true, mode: 0o700 });
  if (existsSync(archive.files)) {
    await removeTree(archive.transit);
    if (await renamed(archive.files, path)) return;
    await copyTree(archive.files, archive.transit, agent.id);
    await flushTree(archive.transit);
    await removeTree(archive.spare);
    await Deno.rename(archive.files, archive.spare);
  }
  await Deno.rename(archive.transit, path);
}
