/** Every request that the daemon serves: its arguments, who may make it, and its handler. */
import * as z from "zod";
import { HOOK_EVENTS } from "../claude/launch.ts";
import { type Args, type CommandName, PERMISSION_MODES, STATUSES } from "../ipc/protocol.ts";
import { HISTORY_LINES, MAX_COLS, MAX_INPUT_BYTES, MAX_ROWS, MAX_WAIT_SECONDS } from "../limits.ts";
import { Comments } from "../review/comments.ts";
import { PREFERENCES } from "../store/preferences.ts";
import * as checked from "../text/checked.ts";
import type { Access } from "./access.ts";
import type { Handler } from "./context.ts";
import * as agent from "./handlers/agent.ts";
import * as app from "./handlers/app.ts";
import * as project from "./handlers/project.ts";
import * as review from "./handlers/review.ts";
import * as self from "./handlers/self.ts";
import * as ship from "./handlers/ship.ts";
import * as terminal from "./handlers/terminal.ts";
import * as workspace from "./handlers/workspace.ts";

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
const anAgent = z.object({ id });
const inTerminal = z.object({ terminal: checked.Uuid });

/** A row for the owner alone. */
function owners<Name extends CommandName>(
  wants: string,
  args: Command<Name>["args"],
  run: Handler<Name>,
): Command<Name> {
  return { wants, access: { owner: "yes" }, args, run };
}

export const COMMANDS: { [Name in CommandName]: Command<Name> } = {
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
  "agent.pr": {
    wants: "preview a pull request",
    access: LOOK,
    target: "id",
    args: z.object({ id: id.optional() }),
    run: ship.preview,
  },
  "agent.diff": {
    wants: "see an agent's changes",
    access: OWNER_OR_SHELL,
    target: "id",
    args: anAgent,
    run: review.diff,
  },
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
  "agent.delete": owners("delete an agent", anAgent, workspace.remove),
  "agent.disk": owners("measure a worktree", anAgent, workspace.disk),

  "review.watch": owners("watch an agent's changes", anAgent, review.watch),
  "review.unwatch": owners("stop watching changes", none, review.unwatch),
  "review.patches": owners(
    "read an agent's changes",
    anAgent.extend({ paths: z.array(z.string()) }),
    review.patches,
  ),
  "review.viewed": owners(
    "mark a file as viewed",
    anAgent.extend({ path: checked.InnerPath, hash: z.hex().max(64).nullable() }),
    review.setViewed,
  ),
  "review.draft": owners(
    "write review comments",
    anAgent.extend({ comments: Comments }),
    review.draft,
  ),
  "review.send": owners(
    "send review comments",
    anAgent.extend({ comments: Comments }),
    review.send,
  ),
  "marks.refresh": owners(
    "renew the marks",
    z.object({ id, remote: z.boolean() }).partial(),
    ship.refreshMarks,
  ),
  "ship.commit": owners(
    "commit as you",
    anAgent.extend({ message: checked.Description.min(1, "is empty") }),
    ship.commit,
  ),
  "ship.update": owners("update a branch", anAgent, ship.update),
  "ship.merge": owners("merge into your branch", anAgent, ship.merge),
  "ship.push": owners(
    "push",
    anAgent.extend({ title: checked.Title, body: checked.Description }),
    ship.push,
  ),
  "ship.sendChecks": owners("send failing checks", anAgent, ship.sendChecks),
  "run.start": owners(
    "start the run command",
    anAgent.extend({ size: size.optional() }),
    workspace.run,
  ),
  "run.stop": owners("stop the run command", anAgent, workspace.stop),
  "editor.open": owners("open your editor", anAgent, workspace.openEditor),
  "project.suggestions": owners("see suggested commands", z.object({ repo }), project.suggestions),
  "project.worktrees": owners("list worktrees", z.object({ repo }), project.worktrees),
  "settings.command": owners(
    "set what runs",
    z.object({ repo, kind: z.enum(["setup", "run"]), command: checked.Command.nullable() }),
    workspace.setCommand,
  ),
  "settings.editor": owners(
    "set your editor",
    z.object({ program: checked.PartialPath.min(1).nullable() }),
    workspace.setEditor,
  ),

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
  "settings.reload": owners("reload the settings", none, app.reloadSettings),
};
