import * as z from "zod";
import { type FriendsCommands, TAKE_MODES } from "../../../features/friends/api.ts";
import { A_DAY, AT_ONCE } from "../../../features/friends/tasks/limits.ts";
import { ProjectKey, Summary, TaskBody, TaskTitle } from "../../../features/friends/tasks/posts.ts";
import { upTo } from "../../../base/text/checked.ts";
import {
  MAX_ADDRESS_LENGTH,
  MAX_LINK_LENGTH,
  MAX_MEMBERS,
  MAX_NAME_BYTES,
  MAX_SECRET_LENGTH,
} from "../../../protocol/wire/limits.ts";
import * as friends from "../handlers/friends.ts";
import * as groups from "../handlers/groups.ts";
import * as tasks from "../handlers/tasks.ts";
import { AGENT, id, none, OWNER_OR_SHELL, owners, repo, type Rows } from "./row.ts";

const key = z.string().regex(/^[\w-]{20,64}$/, "is not an id that Pond gave out");
const range = ({ least, most }: { least: number; most: number }) => {
  const rule = `must be from ${least} to ${most}`;
  return z.int(rule).min(least, rule).max(most, rule);
};
const name = upTo(MAX_NAME_BYTES);
const enabled = z.boolean();
const aFriend = z.object({ friend: key });
const aGroup = z.object({ group: key });
const aMember = aGroup.extend({ member: key });
const aTask = aGroup.extend({ number: z.int().min(1) });
const written = { title: TaskTitle, body: TaskBody };

export const FRIENDS_COMMANDS: Rows<FriendsCommands> = {
  "friends.list": {
    wants: "list your friends",
    access: OWNER_OR_SHELL,
    args: none,
    run: friends.list,
  },
  "friends.turnOn": owners(
    "turn on Friends",
    z.object({
      name,
      relay: upTo(MAX_ADDRESS_LENGTH),
      secret: upTo(MAX_SECRET_LENGTH).optional(),
      moved: enabled.optional(),
    }),
    friends.turnOn,
  ),
  "friends.turnOff": owners("turn off Friends", none, friends.turnOff),
  "friends.retry": owners("reconnect to the relay", none, friends.retry),
  "friends.invite": owners("make an invite link", none, friends.invite),
  "friends.cancelInvites": owners("cancel invite links", none, friends.cancelInvites),
  "friends.open": {
    wants: "open an invite link",
    access: OWNER_OR_SHELL,
    args: z.object({ link: upTo(MAX_LINK_LENGTH), inWindow: z.boolean().optional() }),
    run: friends.open,
  },
  "friends.answer": owners("add a friend", aFriend, friends.answer),
  "friends.remove": owners("remove a friend", aFriend, friends.remove),
  "friends.block": owners("block someone", aFriend, friends.block),
  "friends.unblock": owners("unblock someone", aFriend, friends.unblock),
  "friends.reports": owners("change what agents report", z.object({ enabled }), friends.setReports),
  "friends.sync": owners("change Sync with GitHub", z.object({ repo, enabled }), friends.setSync),

  "group.create": owners("make a group", z.object({ name }), groups.create),
  "group.add": owners("add a member", aMember, groups.add),
  "group.remove": owners("remove a member", aMember, groups.remove),
  "group.link": owners("link a project", aGroup.extend({ repo }), groups.link),
  "group.unlink": owners("unlink a project", aGroup.extend({ project: ProjectKey }), groups.unlink),
  "group.leave": owners("leave a group", aGroup, groups.leave),
  "group.mode": owners(
    "change a take mode",
    aGroup.extend({
      project: ProjectKey.optional(),
      member: key.optional(),
      mode: z.enum(TAKE_MODES).nullable(),
      members: z.array(key).max(MAX_MEMBERS).optional(),
    }),
    groups.setMode,
  ),
  "group.limits": owners(
    "change Auto's limits",
    aGroup.extend({ atOnce: range(AT_ONCE), aDay: range(A_DAY) }),
    groups.setLimits,
  ),
  "group.agents": owners(
    "let agents post tasks",
    aGroup.extend({ mayPost: enabled }),
    groups.setAgents,
  ),

  "tasks.list": {
    wants: "list tasks",
    access: OWNER_OR_SHELL,
    args: aGroup.partial(),
    run: tasks.list,
  },
  "task.read": owners("read a task", aTask, tasks.read),
  "task.post": owners(
    "post a task as you",
    aGroup.extend({ project: ProjectKey, ...written, fromAgent: id.optional() }),
    tasks.post,
  ),
  "task.take": owners("take a task", aTask, tasks.take),
  "task.giveBack": owners("give back a task", aTask, tasks.giveBack),
  "task.cancel": owners("cancel a task", aTask, tasks.cancel),
  "task.finish": owners("finish any task", aTask.extend({ summary: Summary }), tasks.finish),
  "task.open": owners("open a task's result", aTask, tasks.open),
  "task.fastForward": owners("bring in a task's result", aTask, tasks.fastForward),

  "usage.report": {
    wants: "report usage",
    access: { ...OWNER_OR_SHELL, agent: "yes" },
    quiet: true,
    args: z.object({
      percent: z.number().min(0).max(1000),
      resetsAt: z.number().min(0).optional(),
    }),
    run: tasks.reportUsage,
  },
  "usage.clear": owners("let Auto go on", none, tasks.clearUsage),

  "self.task.post": {
    wants: "post a task",
    access: AGENT,
    args: z.object({ ...written, group: name.optional() }),
    run: tasks.agentPost,
  },
  "self.task.finish": {
    wants: "finish its task",
    access: AGENT,
    args: z.object({ summary: Summary }),
    run: tasks.agentFinish,
  },
};
