/** The daemon itself, and the window's requests that concern no one agent. */
import { dirname } from "node:path";
import type { Args } from "../api.ts";
import { system } from "../../../os/platform/system.ts";
import { findProgram, isProgram } from "../../../os/process/find_program.ts";
import { openWith } from "../../../os/process/open.ts";
import { Refusal } from "../../../core/refusals.ts";
import { VERSION } from "../../../base/version.ts";
import type { Context, Handler } from "../context.ts";

export const status: Handler<"daemon.status"> = ({ daemon }) => ({
  running: true,
  pid: Deno.pid,
  version: VERSION,
  home: daemon.home.root,
  agents: daemon.agents.all.filter(({ isActive }) => isActive).length,
  window: daemon.window.isOpen,
  outdated: daemon.install.isOutdated,
});

export const stop: Handler<"daemon.stop"> = ({ daemon }) => daemon.shutDown();

export const restart: Handler<"daemon.restart"> = async ({ daemon }) => {
  if (daemon.install.exists) return daemon.shutDown({ root: daemon.install.root });
  // An upgrade may have put Pond in a new folder, as Homebrew does.
  const program = findProgram("pond-ptyd", (await daemon.loginShell.reread()).env);
  if (!program) throw new Refusal("install-gone");
  daemon.shutDown({ root: dirname(dirname(await Deno.realPath(program))) });
};

export const openWindow: Handler<"window.open"> = ({ daemon }) => daemon.window.openOrRaise();

export const watch: Handler<"state.watch"> = ({ daemon }) => {
  const state = daemon.window.feed.watch();
  daemon.updates.checkIfDue();
  return state;
};

export const feed: Handler<"feed.list"> = ({ daemon }, { agent, before }) =>
  daemon.feed.list({ agent: agent && daemon.agents.get(agent).id, before });

export const openLink: Handler<"link.open"> = async ({ daemon }, { url }) => {
  const { env } = await daemon.loginShell.get();
  if (!openWith(system.opener, new URL(url).href, env)) throw new Refusal("link-failed");
};

export const answerSheet: Handler<"sheet.answer"> = ({ daemon }, { id, grant }) =>
  daemon.sheets.answer(id, grant);

export const dismissNotice: Handler<"notice.dismiss"> = ({ daemon }, { id }) => {
  daemon.dismissed.add(id);
  daemon.changes.notify();
};

export function setPreferences(
  { daemon }: Context,
  changed: Args<"preferences.set" | "view.set">,
): void {
  daemon.preferences.set(changed);
  daemon.changes.notify();
}

export const setPermissionMode: Handler<"settings.permissionMode"> = ({ daemon }, { repo, mode }) =>
  daemon.settings.setPermissionMode(repo, mode);

export const setAssistiveGrants: Handler<"settings.assistiveGrants"> = ({ daemon }, { enabled }) =>
  daemon.settings.setAssistiveGrants(enabled);

export const setClaudePath: Handler<"settings.claudePath"> = ({ daemon }, { path }) => {
  const program = path && daemon.projects.expandHome(path);
  if (program && !isProgram(program)) throw new Refusal("claude-path");
  return daemon.settings.setClaudePath(program);
};

export const setUpdateCheck: Handler<"settings.updateCheck"> = ({ daemon }, { enabled }) =>
  daemon.settings.setUpdateCheck(enabled);

export const reloadSettings: Handler<"settings.reload"> = async ({ daemon }) => {
  await daemon.settings.reload();
  await daemon.browsers.applyGrants();
  await daemon.friends.choices.sealPending().catch(() => {});
};
