import * as z from "zod";
import type { WorkCommands } from "../api.ts";
import { Comments } from "../../../features/review/comments.ts";
import * as checked from "../../../base/text/checked.ts";
import * as project from "../handlers/project.ts";
import * as review from "../handlers/review.ts";
import * as ship from "../handlers/ship.ts";
import * as workspace from "../handlers/workspace.ts";
import { anAgent, id, LOOK, none, OWNER_OR_SHELL, owners, repo, type Rows, size } from "./row.ts";

export const WORK_COMMANDS: Rows<WorkCommands> = {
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
    args: anAgent.extend({ binary: z.boolean().optional() }),
    run: review.diff,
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
};
