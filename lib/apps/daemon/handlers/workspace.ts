/** An agent's worktree: what runs in it, and what becomes of it. */
import {
  archiveAgent,
  deleteAgent,
  diskUse,
  restoreAgent,
} from "../../../features/archive/actions.ts";
import { openWith } from "../../../os/process/open.ts";
import { Refusal } from "../../../core/refusals.ts";
import { startRun, stopRun } from "../../../core/agents/project_commands.ts";
import { findEditor } from "../../../core/worktrees/editor.ts";
import type { Handler } from "../context.ts";

export const archive: Handler<"agent.archive"> = async ({ daemon }, { id }) => {
  const agent = daemon.agents.get(id);
  await archiveAgent(daemon, agent);
  return agent.view;
};

export const restore: Handler<"agent.restore"> = async ({ daemon }, { id }) => {
  const agent = daemon.agents.get(id);
  await restoreAgent(daemon, agent);
  if (daemon.window.isOpen) daemon.marks.refresh([agent]);
  return agent.view;
};

export const remove: Handler<"agent.delete"> = ({ daemon, asker }, { id }) =>
  deleteAgent(daemon, daemon.agents.get(id), asker);

export const disk: Handler<"agent.disk"> = async ({ daemon }, { id }) => ({
  bytes: await diskUse(daemon, daemon.agents.get(id)),
});

export const run: Handler<"run.start"> = ({ daemon }, { id, size }) =>
  startRun(daemon, daemon.agents.get(id), size);

export const stop: Handler<"run.stop"> = ({ daemon }, { id }) =>
  stopRun(daemon, daemon.agents.get(id));

export const openEditor: Handler<"editor.open"> = async ({ daemon }, { id }) => {
  const { folder, login } = await daemon.projects.worktreeOf(daemon.agents.get(id));
  await daemon.settings.ready;
  const editor = findEditor(daemon.settings.editor, login);
  if (!editor || !openWith(editor, folder, login)) throw new Refusal("no-editor");
};

export const setEditor: Handler<"settings.editor"> = async ({ daemon }, { program }) => {
  const chosen = program && daemon.projects.expandHome(program);
  if (chosen && !findEditor(chosen, (await daemon.loginShell.get()).env)) {
    throw new Refusal("no-editor");
  }
  await daemon.settings.setEditor(chosen);
};

export const setCommand: Handler<"settings.command"> = ({ daemon }, { repo, kind, command }) =>
  daemon.settings.setCommand(repo, kind, command);
