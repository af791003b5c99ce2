/** The part of the protocol about Friends: people, groups and their tasks. */
import type { Connection, FriendInfo, GroupInfo, Person, Problem } from "./service/types.ts";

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
  /** The members whom its poster has blocked, and who therefore cannot take it. */
  barred: string[];
}

/** How an agent's commits stand with the project's remote. */
export type Work = "none" | "unpushed" | "pushed";

/** Something that the owner or their agent has asked for, and that the group does not have yet. */
export interface Waiting {
  id: string;
  kind:
    | "task"
    | "take"
    | "give-back"
    | "cancel"
    | "progress"
    | "finish"
    | "result"
    | "bar"
    | "create"
    | "add"
    | "remove"
    | "projects"
    | "leave";
  /** Says what it is, such as "Finish task 4". */
  text: string;
  /** The number of the task that it is about. */
  task: number | null;
  canWithdraw: boolean;
}

/** Whether the group has it. If not, it is among the group's `waiting`. */
export interface Sent {
  sent: boolean;
}

/** Something that someone else did, or that came to nothing, until the owner dismisses it. */
export interface Note {
  id: string;
  text: string;
  at: string;
  task: { group: string; number: number } | null;
}

export interface TaskView extends Task {
  /** "off" shows no Take button. */
  mode: TakeMode;
  /** This Pond's agent for it. */
  agent: string | null;
  /** That agent's, once the task is done. */
  work: Work | null;
  /** The take, give-back, cancel or finish that waits to be sent. Until then no other is taken. */
  waiting: Waiting | null;
}

export interface LinkedProject {
  /** Its remote's host and path, the same however the address is spelled. */
  key: string;
  name: string;
}

export interface Group extends Omit<GroupInfo, "settings" | "posts" | "edits"> {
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
  /** In the order in which they will be sent. */
  waiting: Waiting[];
}

export interface FriendsState {
  on: boolean;
  /** The keyring keeps the settings shut, so `on` is false whatever the owner chose. */
  needsKeyring: boolean;
  relay: string | null;
  /** Null until Friends has been turned on and its service has started. */
  me: Person | null;
  connection: Connection;
  friends: FriendInfo[];
  blocked: Person[];
  groups: Group[];
  /** What went wrong lately, newest first. */
  problems: { problem: Problem; friend?: string; group?: string; at: string }[];
  /** Newest first. */
  notes: Note[];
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
