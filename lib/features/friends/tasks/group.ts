/** A group as the daemon knows it, and what holds in it once all that waits has been sent. */
import type { LinkedProject, Task, Waiting } from "../api.ts";
import type { GroupInfo } from "../service/types.ts";
import { linkedProjects } from "./clones.ts";
import type { TaskPost } from "./posts.ts";

export interface UnsentPost {
  /** Its place in the outbox. */
  number: number;
  /** The id that its event will have. */
  id: string;
  post: TaskPost;
}

export interface KnownGroup extends Omit<GroupInfo, "settings" | "posts"> {
  projects: LinkedProject[];
  posts: UnsentPost[];
}

/** Each decides who has a task or ends it, so a second one could contradict the first. */
const DECIDING: Waiting["kind"][] = ["take", "give-back", "cancel", "finish"];

export function comingProjects({ projects, edits }: KnownGroup): LinkedProject[] {
  const settings = edits.findLast(({ settings }) => settings !== undefined)?.settings;
  return settings === undefined ? projects : linkedProjects(settings);
}

/** What the owner has taken back counts as gone, although the relay may not have heard yet. */
export function staysLinked(group: KnownGroup, project: string): boolean {
  const has = (projects: LinkedProject[]) => projects.some(({ key }) => key === project);
  return !group.leaving && has(group.projects) && has(comingProjects(group));
}

export function staysMember({ members, edits, leaving }: KnownGroup, member: string): boolean {
  return !leaving && members.some(({ id, blocked }) => id === member && !blocked) &&
    !edits.some(({ remove }) => remove === member);
}

/** Whether its poster and its project still stand, and its poster lets `me` take it. */
export function isOffered(group: KnownGroup, task: Task, me: string): boolean {
  return staysLinked(group, task.project) && staysMember(group, task.author) &&
    !task.barred.includes(me);
}

export function blockedIn({ members }: KnownGroup): string[] {
  return members.filter(({ blocked }) => blocked).map(({ id }) => id);
}

export function nameIn(group: KnownGroup | undefined, id: string): string {
  return group?.members.find((member) => member.id === id)?.name ?? "A former member";
}

/** In the order in which they will be sent. */
export function waitingIn(group: KnownGroup): Waiting[] {
  const edits = group.edits.map(({ id, add, remove, settings }) => {
    const [kind, text]: [Waiting["kind"], string] = add
      ? ["add", `Add ${add.name}`]
      : remove
      ? ["remove", `Remove ${nameOfRemoved(group, remove)}`]
      : settings === undefined
      ? ["create", "Make the group"]
      : ["projects", `Link ${namesOf(linkedProjects(settings))}`];
    return { id, kind, text, task: null, canWithdraw: kind !== "create" };
  });
  const posts = group.posts.map(({ id, post }) => ({
    id,
    kind: post.kind,
    text: describe(post),
    task: "task" in post ? post.task : null,
    // These follow from a setting, and would only be sent again.
    canWithdraw: post.kind !== "bar" && post.kind !== "result",
  }));
  const leave = { id: "leave", kind: "leave", text: "Leave the group" } as const;
  return [
    ...edits,
    ...posts,
    ...group.leaving ? [{ ...leave, task: null, canWithdraw: true }] : [],
  ];
}

export function decisionOn(group: KnownGroup, task: number): Waiting | undefined {
  return waitingIn(group).find((item) => item.task === task && DECIDING.includes(item.kind));
}

function nameOfRemoved(group: KnownGroup, id: string): string {
  return group.edits.find(({ add }) => add?.id === id)?.add?.name ?? nameIn(group, id);
}

function namesOf(projects: LinkedProject[]): string {
  return projects.length ? `just ${projects.map(({ name }) => name).join(", ")}` : "no project";
}

function describe(post: TaskPost): string {
  switch (post.kind) {
    case "task":
      return `Post “${post.title}”`;
    case "take":
      return `Take task ${post.task}`;
    case "give-back":
      return `Give back task ${post.task}`;
    case "cancel":
      return `Cancel task ${post.task}`;
    case "progress":
      return `Report progress on task ${post.task}`;
    case "finish":
      return `Finish task ${post.task}`;
    case "result":
      return `Name the branch of task ${post.task}`;
    case "bar":
      return "Say who may not take your tasks";
  }
}
