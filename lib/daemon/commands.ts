/** Every request that the daemon serves: its arguments, who may make it, and its handler. */
import * as z from "zod";
import { HOOK_EVENTS } from "../claude/launch.ts";
import { type Args, type CommandName, PERMISSION_MODES, STATUSES } from "../ipc/protocol.ts";
import { HISTORY_LINES, MAX_COLS, MAX_INPUT_BYTES, MAX_ROWS, MAX_WAIT_SECONDS } from "../limits.ts";
import { PREFERENCES } from "../store/preferences.ts";
import * as checked from "../text/checked.ts";
import type { Access } from "./access.ts";
import type { Handler } from "./context.ts";
import * as agent from "./handlers/agent.ts";
import * as app from "./handlers/app.ts";
import * as project from "./handlers/project.ts";
import * as self from "./handlers/self.ts";
import * as terminal from "./handlers/terminal.ts";

export interface Command<Name extends CommandName = CommandName> {
  /** Completes "Asked to" in the feed and on a sheet. */
  wants: string;
  access: Access;
  args: z.ZodType<Args<Name>>;
  run: Handler<Name>;
  /** The argument that names an agent, for "self" and "own" access. */
  target?: "id" | "agent";
  /** Too frequent for the feed, or in it already. A refusal is still noted. */
  quiet?: true;
}

const OWNER: Access = { owner: "yes" };
const AGENT: Access = { agent: "yes" };
const OWNER_OR_SHELL: Access = { owner: "yes", shell: "yes" };
const LOOK: Access = { owner: "yes", shell: "yes", agent: "self" };
const CONTROL: Access = { owner: "yes", shell: "own", agent: "self" };

const id = checked.AgentId;
const repo = checked.Path;
const none = z.object({}) as z.ZodType<Record<string, never>>;
const lines = z.int().min(1).max(HISTORY_LINES + MAX_ROWS).optional();
const size = z.object({ cols: z.int().min(2).max(MAX_COLS), rows: z.int().min(1).max(MAX_ROWS) });
const start = { size: size.optional(), repoSettings: z.boolean().optional() };
const inTerminal = z.object({ terminal: checked.Uuid });

export const COMMANDS: { [Name in CommandName]: Command<Name> } = {
  "daemon.status": {
    wants: "see the daemon's status",
    access: OWNER_OR_SHELL,
    args: none,
    run: app.status,
  },
  "daemon.stop": { wants: "stop the daemon", access: OWNER_OR_SHELL, args: none, run: app.stop },
  "daemon.restart": { wants: "restart the daemon", access: OWNER, args: none, run: app.restart },
  "window.open": {
    wants: "open the window",
    access: OWNER_OR_SHELL,
    args: none,
    run: app.openWindow,
  },

  "agent.new": {
    wants: "start an agent",
    access: { ...OWNER_OR_SHELL, agent: "ask" },
    args: z.object({
      repo,
      title: checked.Title.optional(),
      base: checked.Revision.optional(),
      prompt: checked.Prompt.optional(),
      ...start,
    }),
    run: agent.create,
  },
  "agent.list": { wants: "list agents", access: LOOK, args: none, run: agent.list },
  "agent.wait": {
    wants: "wait for a status",
    access: LOOK,
    target: "id",
    args: z.object({
      id,
      statuses: z.array(z.enum(STATUSES)).min(1).max(100),
      seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional(),
    }),
    run: agent.wait,
  },
  "agent.read": {
    wants: "read an agent's screen",
    access: CONTROL,
    target: "id",
    args: z.object({ id, lines }),
    run: agent.read,
  },
  "agent.send": {
    wants: "send an agent a prompt",
    access: CONTROL,
    target: "id",
    args: z.object({ id, text: checked.TypedText }),
    run: agent.send,
  },
  "agent.stop": {
    wants: "stop an agent",
    access: { owner: "yes", shell: "own" },
    target: "id",
    args: z.object({ id }),
    run: agent.stop,
  },
  "agent.resume": {
    wants: "resume an agent",
    access: OWNER_OR_SHELL,
    target: "id",
    args: z.object({ id, ...start }),
    run: agent.resume,
  },
  "agent.rename": {
    wants: "rename an agent",
    access: OWNER,
    args: z.object({ id, title: checked.Title }),
    run: agent.rename,
  },
  "agent.pr": {
    wants: "preview a pull request",
    access: LOOK,
    target: "id",
    args: z.object({ id: id.optional() }),
    run: agent.pullRequest,
  },

  "self.hook": {
    wants: "report a hook",
    access: AGENT,
    quiet: true,
    args: z.object({
      event: z.enum(HOOK_EVENTS),
      sessionId: checked.Uuid.optional(),
      backgroundTasks: z.int().min(0).optional(),
    }),
    run: self.hook,
  },
  "self.progress": {
    wants: "post progress",
    access: AGENT,
    quiet: true,
    args: z.object({ text: checked.Progress }),
    run: self.progress,
  },
  "self.terminal.open": {
    wants: "open a terminal",
    access: AGENT,
    args: z.object({ title: checked.Title.optional() }),
    run: self.openTerminal,
  },
  "self.terminal.list": {
    wants: "list its terminals",
    access: AGENT,
    quiet: true,
    args: none,
    run: self.listTerminals,
  },
  "self.terminal.read": {
    wants: "read a terminal",
    access: AGENT,
    args: inTerminal.extend({ lines }),
    run: self.readTerminal,
  },
  "self.terminal.write": {
    wants: "write to a terminal",
    access: AGENT,
    args: inTerminal.extend({ text: checked.TypedText }),
    run: self.writeTerminal,
  },
  "self.terminal.close": {
    wants: "close a terminal",
    access: AGENT,
    args: inTerminal,
    run: self.closeTerminal,
  },

  "state.watch": { wants: "watch everything", access: OWNER, args: none, run: app.watch },
  "feed.list": {
    wants: "read the feed",
    access: { owner: "yes", agent: "self" },
    target: "agent",
    args: z.object({ agent: id.optional(), before: z.int().optional() }),
    run: app.feed,
  },
  "project.add": {
    wants: "add a project",
    access: OWNER,
    args: z.object({ repo }),
    run: project.add,
  },
  "project.remove": {
    wants: "remove a project",
    access: OWNER,
    args: z.object({ repo }),
    run: project.remove,
  },
  "project.branches": {
    wants: "list branches",
    access: OWNER,
    args: z.object({ repo }),
    run: project.branches,
  },
  "folders.complete": {
    wants: "list folders",
    access: OWNER,
    args: z.object({ path: checked.PartialPath }),
    run: project.completeFolders,
  },
  "link.open": {
    wants: "open a link",
    access: OWNER,
    args: z.object({ url: checked.WebUrl }),
    run: app.openLink,
  },
  "shell.open": {
    wants: "open your spare shell",
    access: OWNER,
    args: z.object({ id, size: size.optional() }),
    run: terminal.openShell,
  },
  "terminal.attach": {
    wants: "watch a terminal",
    access: OWNER,
    args: inTerminal,
    run: terminal.attach,
  },
  "terminal.detach": {
    wants: "stop watching a terminal",
    access: OWNER,
    args: inTerminal,
    run: terminal.detach,
  },
  "terminal.ack": {
    wants: "acknowledge a terminal's output",
    access: OWNER,
    args: inTerminal.extend({ bytes: z.int().min(0) }),
    run: terminal.ack,
  },
  "terminal.input": {
    wants: "type as you",
    access: OWNER,
    args: inTerminal.extend({ data: z.base64().max(Math.ceil(MAX_INPUT_BYTES / 3) * 4) }),
    run: terminal.input,
  },
  "terminal.resize": {
    wants: "resize a terminal",
    access: OWNER,
    args: inTerminal.extend(size.shape),
    run: terminal.resize,
  },
  "terminal.close": {
    wants: "close any terminal",
    access: OWNER,
    args: inTerminal,
    run: terminal.close,
  },
  "sheet.answer": {
    wants: "answer a sheet",
    access: OWNER,
    args: z.object({ id: checked.Uuid, grant: z.string().max(100).nullable() }),
    run: app.answerSheet,
  },
  "notice.dismiss": {
    wants: "dismiss a notice",
    access: OWNER,
    args: z.object({ id: checked.Slug }),
    run: app.dismissNotice,
  },
  "preferences.set": {
    wants: "change your preferences",
    access: OWNER,
    args: z.object(PREFERENCES).partial(),
    run: app.setPreferences,
  },
  "view.set": {
    wants: "change what the window shows",
    access: OWNER,
    args: z.object({ selected: id.nullable(), dark: z.boolean() }).partial(),
    run: app.setPreferences,
  },
  "settings.permissionMode": {
    wants: "change a permission mode",
    access: OWNER,
    args: z.object({ repo, mode: z.enum(PERMISSION_MODES) }),
    run: app.setPermissionMode,
  },
  "settings.assistiveGrants": {
    wants: "change how grants are made",
    access: OWNER,
    args: z.object({ enabled: z.boolean() }),
    run: app.setAssistiveGrants,
  },
  "settings.claudePath": {
    wants: "set the path of Claude Code",
    access: OWNER,
    args: z.object({ path: checked.Path.nullable() }),
    run: app.setClaudePath,
  },
  "settings.reload": {
    wants: "reload the settings",
    access: OWNER,
    args: none,
    run: app.reloadSettings,
  },
};
