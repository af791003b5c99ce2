/** The part of the protocol about Friends: people, groups and their tasks. */
import type { Connection, FriendInfo, GroupInfo, Person, Problem } from "./service/types.ts";
import type { None, Of } from "../../protocol/command_types.ts";

export const TAKE_MODES = ["off", "ask", "auto"] as const;
export type TakeMode = (typeof TAKE_MODES)[number];

/** What a take mode is set for: with neither field, the whole group. */
export interface TakeScope {
  project?: string;
  member?: string;
}

/** A commit that its author has pushed to the project's remote. */
export interface Pushed {
  branch: string;
  commit: string;
}

/** Its texts come from outside, and are already cleaned. People are named by id. */
export interface Task {
  group: string;
  /** Its place in the group's log, which is the same for every member. */
  number: number;
  title: string;
  author: string;
  /** Whether the author's agent wrote it. */
  byAgent: boolean;
  /** The key of a linked project. */
  project: string;
  /** Where the work starts, if not from the default branch. */
  from: Pushed | null;
  postedAt: string;
  status: "open" | "taken" | "done" | "cancelled";
  taker: string | null;
  progress: string | null;
  summary: string | null;
  result: Pushed | null;
  /** Part of the log went missing after it was posted, so it may have been taken or cancelled. */
  doubtful: boolean;
}

export interface TaskView extends Task {
  /** "off" shows no Take button. */
  mode: TakeMode;
  /** This Pond's agent for it. */
  agent: string | null;
}

export interface LinkedProject {
  /** Its remote's host and path, the same however the address is spelled. */
  key: string;
  name: string;
}

export interface Group extends Omit<GroupInfo, "settings"> {
  /** `repo` is this user's own clone, among their projects. */
  projects: (LinkedProject & { repo: string | null })[];
  modes: (TakeScope & { mode: TakeMode })[];
  /** Whose tasks Auto takes, for each project. */
  auto: { project: string; members: string[] }[];
  atOnce: number;
  aDay: number;
  /** Why Auto is not starting a task that it would take, as a sentence. */
  autoWaits: string | null;
  agentsMayPost: boolean;
  /** How many tasks show a Take button. */
  toTake: number;
}

export interface FriendsState {
  on: boolean;
  relay: string | null;
  /** Null until Friends has been turned on and its service has started. */
  me: Person | null;
  connection: Connection;
  friends: FriendInfo[];
  blocked: Person[];
  groups: Group[];
  /** What went wrong lately, newest first. */
  problems: { problem: Problem; friend?: string; group?: string; at: string }[];
  /** Whether the progress and summaries of agents that work on tasks go to their group. */
  reports: boolean;
  /** The projects for which Sync with GitHub is on. */
  sync: string[];
  /** Until when Auto waits because usage is near its limit. */
  usageWaitUntil: string | null;
  /** The agents that work on tasks. */
  taskAgents: { agent: string; group: string; number: number }[];
  /** Changes whenever `tasks.list` would answer differently. */
  revision: number;
}

type InGroup = { group: string };
type ATask = InGroup & { number: number };

export interface FriendsCommands {
  "friends.list": Of<None, FriendsState>;
  /** `moved` confirms that a new address is the same relay. Without `secret`, the last one stays. */
  "friends.turnOn": Of<{ name: string; relay: string; secret?: string; moved?: boolean }>;
  "friends.turnOff": Of<None>;
  /** Tries the relay now, rather than after the back-off. */
  "friends.retry": Of<None>;
  "friends.invite": Of<None, { link: string }>;
  "friends.cancelInvites": Of<None>;
  /** Asks through a sheet that shows the safety code. */
  "friends.open": Of<{ link: string; inWindow?: boolean }>;
  /** Opens the sheet again for someone who is "asking". */
  "friends.answer": Of<{ friend: string }>;
  /** Each asks through a sheet. */
  "friends.remove": Of<{ friend: string }>;
  "friends.block": Of<{ friend: string }>;
  "friends.unblock": Of<{ friend: string }>;
  "friends.reports": Of<{ enabled: boolean }>;
  /** Turning it on asks through a sheet. */
  "friends.sync": Of<{ repo: string; enabled: boolean }>;

  "group.create": Of<{ name: string }, InGroup>;
  /** These five ask through a sheet. All but the last are for the group's admin. */
  "group.add": Of<InGroup & { member: string }>;
  "group.remove": Of<InGroup & { member: string }>;
  "group.link": Of<InGroup & { repo: string }>;
  "group.unlink": Of<InGroup & { project: string }>;
  "group.leave": Of<InGroup>;
  /** A null `mode` clears the setting. "auto" needs the ticked `members`, and shows the warning. */
  "group.mode": Of<InGroup & TakeScope & { mode: TakeMode | null; members?: string[] }>;
  "group.limits": Of<InGroup & { atOnce: number; aDay: number }>;
  /** Turning it on asks through a sheet. */
  "group.agents": Of<InGroup & { mayPost: boolean }>;

  /** Newest first. */
  "tasks.list": Of<{ group?: string }, TaskView[]>;
  "task.read": Of<ATask, { body: string }>;
  /** With `fromAgent` the work starts from that agent's branch, which must be pushed. */
  "task.post": Of<InGroup & { project: string; title: string; body: string; fromAgent?: string }>;
  /** Shows the agent's prompt on a sheet, takes the task, and starts the agent if it won. */
  "task.take": Of<ATask, { agent: string }>;
  "task.giveBack": Of<ATask>;
  "task.cancel": Of<ATask>;
  "task.finish": Of<ATask & { summary: string }>;
  /** Starts an agent with no prompt on the task's `result`, to review it or go on from it. */
  "task.open": Of<ATask, { agent: string }>;
  /** Moves the branch that the task was posted from to its `result`, after a sheet. */
  "task.fastForward": Of<ATask>;

  /** It can only make Auto wait. `resetsAt` is in milliseconds since 1970. */
  "usage.report": Of<{ percent: number; resetsAt?: number }, { waitsUntil: string | null }>;
  "usage.clear": Of<None>;

  /** It waits on a card in the Inbox. `group` is a name. */
  "self.task.post": Of<{ title: string; body: string; group?: string }>;
  "self.task.finish": Of<{ summary: string }, { shared: boolean }>;
}
