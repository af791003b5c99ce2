/** The daemon itself, and the window's requests that concern no one agent. */
import { dirname } from "node:path";
import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import { VERSION } from "../../base/version.ts";
import {
  command,
  id,
  inTerminal,
  none,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import type { Core } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import {
  Frame,
  Layout,
  PREFERENCES,
  type PreferenceStore,
  Unstarted,
} from "../../core/store/preferences.ts";
import { system } from "../../os/platform/system.ts";
import { findProgram } from "../../os/process/find_program.ts";
import { openWith } from "../../os/process/open.ts";
import type { DaemonStatus } from "../../protocol/daemon_status.ts";
import type { WindowSlot } from "./window_slot.ts";

/** Stops every agent and exits, after starting `successor`'s daemon if one is given. */
export type ShutDown = (successor?: { root: string }) => void;

export interface OwnHost extends
  Pick<
    Core,
    | "agents"
    | "changes"
    | "feed"
    | "home"
    | "install"
    | "loginShell"
    | "notifications"
    | "queues"
    | "settings"
    | "sheets"
    | "tabs"
  > {
  dismissed: Set<string>;
  preferences: PreferenceStore;
  window: WindowSlot;
  shutDown: ShutDown;
}

const subject = z.string().max(200);
const MAX_IN_VIEW = 100;

export function ownCommands(host: OwnHost) {
  const { agents, changes, feed, home, install, loginShell, settings, sheets, tabs } = host;
  const { dismissed, notifications, preferences, shutDown, window } = host;

  return {
    "daemon.status": command({
      wants: "see the daemon's status",
      access: OWNER_OR_SHELL,
      args: none,
      run: (): DaemonStatus => ({
        running: true,
        pid: Deno.pid,
        version: VERSION,
        home: home.root,
        agents: agents.all.filter(({ isActive }) => isActive).length,
        window: window.isOpen,
        outdated: install.isOutdated,
      }),
    }),
    /** `queued` is for the `agent.resume` of a restart. */
    "daemon.stop": command({
      wants: "stop the daemon",
      access: OWNER_OR_SHELL,
      args: none,
      run() {
        shutDown();
        return { queued: host.queues.close() };
      },
    }),
    /** Stops every agent, starts the installed build and resumes them. */
    "daemon.restart": owners("restart the daemon", none, async () => {
      if (install.exists) return shutDown({ root: install.root });
      // An upgrade may have put Pond in a new folder, as Homebrew does.
      const program = findProgram("pond-ptyd", (await loginShell.reread()).env);
      if (!program) throw refusal("install-gone");
      shutDown({ root: dirname(dirname(await Deno.realPath(program))) });
    }),
    "window.open": command({
      wants: "open the window",
      access: OWNER_OR_SHELL,
      // A click on a notification may start Pond.app, which passes its key on through `pond`.
      args: z.object({ notification: subject.optional() }),
      run: ({ notification = "" }) =>
        window.openOrRaise(notifications.isOut(notification) ? notification : undefined),
    }),
    /** Returns the state, and starts the events. */
    "state.watch": owners("watch everything", none, () => {
      const state = window.feed.watch();
      // A feature may have waited for a window.
      changes.notify();
      return state;
    }),
    /** Newest first. Without `agent`, every agent's entries. */
    "feed.list": command({
      wants: "read the feed",
      access: { owner: "yes", agent: "self" },
      target: "agent",
      args: z.object({ agent: id.optional(), before: z.int().optional() }),
      run: ({ agent, before }) => feed.list({ agent: agent && agents.get(agent).id, before }),
    }),
    /** Opens an http or https address in the user's browser. */
    "link.open": owners("open a link", z.object({ url: checked.WebUrl }), async ({ url }) => {
      const { env } = await loginShell.get();
      if (!openWith(system.opener, new URL(url).href, env)) throw refusal("link-failed");
    }),
    /** If `history` is false, its redraws are short. */
    "terminal.attach": owners(
      "watch a terminal",
      inTerminal.extend({ history: z.boolean().optional() }),
      ({ terminal, history = true }) => window.feed.attach(tabs.get(terminal), history),
    ),
    "terminal.detach": owners(
      "stop watching a terminal",
      inTerminal,
      ({ terminal }) => window.feed.detach(terminal),
    ),
    "terminal.ack": owners(
      "acknowledge a terminal's output",
      inTerminal.extend({ bytes: z.int().min(0) }),
      ({ terminal, bytes }) => window.feed.ack(terminal, bytes),
    ),
    /** A null `grant` means no. */
    "sheet.answer": owners(
      "answer a sheet",
      z.object({
        id: checked.Uuid,
        grant: z.string().max(100).nullable(),
        filled: z.unknown().optional(),
      }),
      ({ id, grant, filled }) => sheets.answer(id, grant, filled),
    ),
    "notice.dismiss": owners("dismiss a notice", z.object({ id: checked.Slug }), ({ id }) => {
      dismissed.add(id);
      changes.notify();
    }),
    "preferences.set": owners(
      "change your preferences",
      z.object(PREFERENCES).partial(),
      (changed) => {
        preferences.set(changed);
        changes.notify();
      },
    ),
    /** `dark` is the theme in force, for programs that ask the terminal for its colours. */
    "view.set": owners(
      "change what the window shows",
      z.object({
        selected: id.nullable(),
        dark: z.boolean(),
        layout: Layout,
        frame: Frame,
        inView: z.array(subject).max(MAX_IN_VIEW),
      }).partial(),
      ({ inView, frame, ...changed }) => {
        if (inView) notifications.see(inView);
        if (frame) preferences.note({ frame: { ...preferences.values.frame, ...frame } });
        preferences.note(changed);
        // Nothing follows the rest, and a switch of agent has a redraw waiting behind this.
        if (changed.dark !== undefined) changes.notify();
      },
    ),
    "unstarted.list": owners("read your unsent prompts", none, () => preferences.values.unstarted),
    "unstarted.keep": owners(
      "keep your unsent prompts",
      z.object({ unstarted: Unstarted }),
      (changed) => preferences.note(changed),
    ),
    "settings.assistiveGrants": owners(
      "change how grants are made",
      z.object({ enabled: z.boolean() }),
      ({ enabled }) => settings.setAssistiveGrants(enabled),
    ),
  };
}
