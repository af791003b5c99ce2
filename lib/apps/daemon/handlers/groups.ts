import type { LinkedProject } from "../api.ts";
import { Refusal } from "../../../core/refusals.ts";
import { findClones, linkFor } from "../../../features/friends/tasks/clones.ts";
import type { Friends, KnownGroup } from "../../../features/friends/tasks/friends.ts";
import { MAX_PROJECTS } from "../../../features/friends/tasks/limits.ts";
import * as ask from "../../../features/friends/tasks/people_questions.ts";
import { type GroupRules, rulesOf } from "../../../features/friends/tasks/record.ts";
import { withMode } from "../../../features/friends/tasks/take_mode.ts";
import type { Handler } from "../context.ts";

const SETTLE_MS = 10_000;
const STUCK: KnownGroup["status"][] = ["gap", "fork", "rollback", "denied", "locked"];

function administered(friends: Friends, id: string): KnownGroup {
  const group = friends.group(id);
  if (group.admin !== friends.me) throw new Refusal("not-admin");
  return group;
}

/** The list is replaced whole, so it must be built on one that has every earlier change. */
async function setProjects(
  friends: Friends,
  id: string,
  edit: (projects: LinkedProject[]) => LinkedProject[],
): Promise<void> {
  const isSettled = () =>
    friends.view?.groups.some((group) => group.id === id && group.unsent === 0) ?? true;
  if (!await friends.news.until(isSettled, { ms: SETTLE_MS })) throw new Refusal("group-not-ready");
  const projects = edit(friends.group(id).projects);
  if (projects.length > MAX_PROJECTS) throw new Refusal("too-many-projects");
  await friends.call("editGroup", id, { settings: JSON.stringify({ projects }) });
}

export const create: Handler<"group.create"> = async ({ daemon }, { name }) => ({
  group: await daemon.friends.call("createGroup", name),
});

export const add: Handler<"group.add"> = async (
  { daemon: { friends, sheets }, asker },
  { group, member },
) => {
  await sheets.ask(
    ask.memberQuestion(administered(friends, group), friends.friend(member), "add"),
    asker,
  );
  await friends.call("addMember", group, member);
};

export const remove: Handler<"group.remove"> = async (
  { daemon: { friends, sheets }, asker },
  args,
) => {
  const group = administered(friends, args.group);
  const member = group.members.find(({ id }) => id === args.member);
  if (!member) throw new Refusal("no-such-friend");
  await sheets.ask(ask.memberQuestion(group, member, "remove"), asker);
  await friends.call("removeMember", group.id, member.id);
};

export const link: Handler<"group.link"> = async (
  { daemon: { friends, sheets, projects }, asker },
  args,
) => {
  const group = administered(friends, args.group);
  const git = await projects.open(args.repo);
  const project = await linkFor(git);
  await sheets.ask(ask.linkQuestion(group, project, "link"), asker);
  projects.add(git.folder);
  await friends.cloneOf(project.key);
  await setProjects(
    friends,
    group.id,
    (linked) => [...linked.filter(({ key }) => key !== project.key), project],
  );
};

export const unlink: Handler<"group.unlink"> = async (
  { daemon: { friends, sheets }, asker },
  args,
) => {
  const group = administered(friends, args.group);
  const project = group.projects.find(({ key }) => key === args.project);
  if (!project) throw new Refusal("not-linked");
  await sheets.ask(ask.linkQuestion(group, project, "unlink"), asker);
  await setProjects(friends, group.id, (linked) => linked.filter(({ key }) => key !== project.key));
};

/** A group that can send nothing is forgotten instead, so that its admin can add this Pond again. */
export const leave: Handler<"group.leave"> = async (
  { daemon: { friends, sheets }, asker },
  { group },
) => {
  await sheets.ask(ask.leaveQuestion(friends.group(group)), asker);
  await friends.call(
    STUCK.includes(friends.group(group).status) ? "forgetGroup" : "leaveGroup",
    group,
  );
};

export const setMode: Handler<"group.mode"> = async ({ daemon, asker }, args) => {
  const { friends, sheets, projects } = daemon;
  const { mode, project, member, members = [member] } = args;
  const group = friends.group(args.group);
  const inScope = group.projects.filter(({ key }) => project === undefined || key === project);
  if (project !== undefined && inScope.length === 0) throw new Refusal("not-linked");
  if (member !== undefined && !group.members.some(({ id }) => id === member)) {
    throw new Refusal("no-such-friend");
  }

  let ticked: GroupRules["auto"] = [];
  if (mode === "auto") {
    const people = group.members.filter(({ id, blocked }) =>
      members.includes(id) && (member ?? id) === id && id !== friends.me && !blocked
    );
    if (people.length === 0) throw new Refusal("no-members");
    const clones = await findClones(projects);
    ticked = inScope.filter(({ key }) => clones.has(key))
      .map(({ key }) => ({
        project: key,
        repo: clones.get(key)!,
        members: people.map(({ id }) => id),
      }));
    if (ticked.length === 0) throw new Refusal(inScope.length ? "no-clone" : "not-linked");
    const { atOnce, aDay } = rulesOf(friends.choices.now, group.id);
    const warning = {
      names: people.map(({ name }) => name),
      repos: ticked.map(({ repo }) => repo),
      atOnce,
      aDay,
    };
    await sheets.ask(ask.autoQuestion(group, warning), asker);
  }
  await friends.choices.changeGroup(group.id, (rules) => {
    Object.assign(rules, withMode(rules, { project, member, mode, ticked }));
    // Only the owner's click frees a place whose task has gone from the database.
    if (mode === "auto") {
      rules.held = rules.held.filter((number) => friends.book.find({ group: group.id, number }));
    }
  }, { isSafer: mode !== "auto" });
};

export const setLimits: Handler<"group.limits"> = (
  { daemon: { friends } },
  { group, atOnce, aDay },
) =>
  friends.choices.changeGroup(
    friends.group(group).id,
    (rules) => void Object.assign(rules, { atOnce, aDay }),
  );

export const setAgents: Handler<"group.agents"> = async (
  { daemon: { friends, sheets }, asker },
  args,
) => {
  const group = friends.group(args.group);
  if (args.mayPost) await sheets.ask(ask.agentsMayPostQuestion(group), asker);
  await friends.choices.changeGroup(
    group.id,
    (rules) => void (rules.agentsMayPost = args.mayPost),
    { isSafer: !args.mayPost },
  );
};
