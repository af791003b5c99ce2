import * as z from "zod";
import { HOOK_EVENTS } from "../../../clis/claude/launch.ts";
import { type CoreCommands, PERMISSION_MODES, STATUSES } from "../api.ts";
import { MAX_INPUT_BYTES, MAX_WAIT_SECONDS } from "../../../base/limits.ts";
import { PREFERENCES } from "../../../core/store/preferences.ts";
import * as checked from "../../../base/text/checked.ts";
import * as agent from "../handlers/agent.ts";
import * as app from "../handlers/app.ts";
import * as project from "../handlers/project.ts";
import * as self from "../handlers/self.ts";
import * as terminal from "../handlers/terminal.ts";
import * as workspace from "../handlers/workspace.ts";
import {
  AGENT,
  anAgent,
  CONTROL,
  id,
  inTerminal,
  lines,
  LOOK,
  none,
  OWNER_OR_SHELL,
  owners,
  repo,
  type Rows,
  size,
  start,
} from "./row.ts";

export const CORE_COMMANDS: Rows<CoreCommands> = {
  "daemon.status": {
    wants: "see the daemon's status",
    access: OWNER_OR_SHELL,
    args: none,
    run: app.status,
  },
  "daemon.stop": { wants: "stop the daemon", access: OWNER_OR_SHELL, args: none, run: app.stop },
  "daemon.restart": owners("restart the daemon", none, app.restart),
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
      branch: checked.RefName.optional(),
      pullRequest: z.int().min(1).optional(),
      adopt: checked.Path.optional(),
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
    args: anAgent,
    run: agent.stop,
  },
  "agent.resume": {
    wants: "resume an agent",
    access: OWNER_OR_SHELL,
    target: "id",
    args: z.object({ id, ...start, setup: z.boolean().optional() }),
    run: agent.resume,
  },
  "agent.rename": owners("rename an agent", z.object({ id, title: checked.Title }), agent.rename),
  "agent.archive": {
    wants: "archive an agent",
    access: { owner: "yes", shell: "own" },
    target: "id",
    args: anAgent,
    run: workspace.archive,
  },
  "agent.restore": {
    wants: "restore an agent",
    access: OWNER_OR_SHELL,
    target: "id",
    args: anAgent,
    run: workspace.restore,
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

  "state.watch": owners("watch everything", none, app.watch),
  "feed.list": {
    wants: "read the feed",
    access: { owner: "yes", agent: "self" },
    target: "agent",
    args: z.object({ agent: id.optional(), before: z.int().optional() }),
    run: app.feed,
  },
  "project.add": owners("add a project", z.object({ repo }), project.add),
  "project.remove": owners("remove a project", z.object({ repo }), project.remove),
  "project.branches": owners("list branches", z.object({ repo }), project.branches),
  "folders.complete": owners(
    "list folders",
    z.object({ path: checked.PartialPath }),
    project.completeFolders,
  ),
  "link.open": owners("open a link", z.object({ url: checked.WebUrl }), app.openLink),
  "shell.open": owners(
    "open your spare shell",
    z.object({ id, size: size.optional() }),
    terminal.openShell,
  ),
  "terminal.attach": owners("watch a terminal", inTerminal, terminal.attach),
  "terminal.detach": owners("stop watching a terminal", inTerminal, terminal.detach),
  "terminal.ack": owners(
    "acknowledge a terminal's output",
    inTerminal.extend({ bytes: z.int().min(0) }),
    terminal.ack,
  ),
  "terminal.input": owners(
    "type as you",
    inTerminal.extend({ data: z.base64().max(Math.ceil(MAX_INPUT_BYTES / 3) * 4) }),
    terminal.input,
  ),
  "terminal.resize": owners("resize a terminal", inTerminal.extend(size.shape), terminal.resize),
  "terminal.close": owners("close any terminal", inTerminal, terminal.close),
  "sheet.answer": owners(
    "answer a sheet",
    z.object({ id: checked.Uuid, grant: z.string().max(100).nullable() }),
    app.answerSheet,
  ),
  "notice.dismiss": owners("dismiss a notice", z.object({ id: checked.Slug }), app.dismissNotice),
  "preferences.set": owners(
    "change your preferences",
    z.object(PREFERENCES).partial(),
    app.setPreferences,
  ),
  "view.set": owners(
    "change what the window shows",
    z.object({ selected: id.nullable(), dark: z.boolean() }).partial(),
    app.setPreferences,
  ),
  "settings.permissionMode": owners(
    "change a permission mode",
    z.object({ repo, mode: z.enum(PERMISSION_MODES) }),
    app.setPermissionMode,
  ),
  "settings.assistiveGrants": owners(
    "change how grants are made",
    z.object({ enabled: z.boolean() }),
    app.setAssistiveGrants,
  ),
  "settings.claudePath": owners(
    "set the path of Claude Code",
    z.object({ path: checked.Path.nullable() }),
    app.setClaudePath,
  ),
  "settings.updateCheck": owners(
    "turn the update check on or off",
    z.object({ enabled: z.boolean() }),
    app.setUpdateCheck,
  ),
  "settings.reload": owners("reload the settings", none, app.reloadSettings),
};
