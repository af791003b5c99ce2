import * as z from "zod";
import { owners, repo } from "../../../core/callers/command.ts";
import { MAX_MEMBERS } from "../../../protocol/wire/limits.ts";
import { type LinkedProject, TAKE_MODES } from "../api.ts";
import { refusal } from "../refusals.ts";
import { findClones, linkFor } from "../tasks/clones.ts";
import type { Friends, KnownGroup } from "../tasks/friends.ts";
import type { TaskHost } from "../tasks/host.ts";
import { A_DAY, AT_ONCE, MAX_PROJECTS } from "../tasks/limits.ts";
import * as ask from "../tasks/people_questions.ts";
import { ProjectKey } from "../tasks/posts.ts";
import { type GroupRules, rulesOf } from "../tasks/record.ts";
import { withMode } from "../tasks/take_mode.ts";
import { aGroup, enabled, key, name } from "./schemas.ts";

const aMember = aGroup.extend({ member: key });
const range = ({ least, most }: { least: number; most: number }) => {
  const rule = `must be from ${least} to ${most}`;
  return z.int(rule).min(least, rule).max(most, rule);
};

const SETTLE_MS = 10_000;
const STUCK: KnownGroup["status"][] = ["gap", "fork", "rollback", "denied", "locked"];

function administered(friends: Friends, id: string): KnownGroup {
  const group = friends.group(id);
  if (group.admin !== friends.me) throw refusal("not-admin");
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
  if (!await friends.news.until(isSettled, { ms: SETTLE_MS })) throw refusal("group-not-ready");
  const projects = edit(friends.group(id).projects);
  if (projects.length > MAX_PROJECTS) throw refusal("too-many-projects");
  await friends.call("editGroup", id, JSON.stringify({ projects }));
}

export function groupCommands({ friends, projects, sheets }: TaskHost) {
  return {
    "group.create": owners("make a group", z.object({ name }), async ({ name }) => ({
      group: await friends.call("createGroup", name),
    })),
    "group.add": owners("add a member", aMember, async ({ group, member }, { asker }) => {
      await sheets.ask(
        ask.memberQuestion(administered(friends, group), friends.friend(member), "add"),
        asker,
      );
      await friends.call("addMember", group, member);
    }),
    "group.remove": owners("remove a member", aMember, async (args, { asker }) => {
      const group = administered(friends, args.group);
      const member = group.members.find(({ id }) => id === args.member);
      if (!member) throw refusal("no-such-friend");
      await sheets.ask(ask.memberQuestion(group, member, "remove"), asker);
      await friends.call("removeMember", group.id, member.id);
    }),
    "group.link": owners("link a project", aGroup.extend({ repo }), async (args, { asker }) => {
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
    }),
    "group.unlink": owners(
      "unlink a project",
      aGroup.extend({ project: ProjectKey }),
      async (args, { asker }) => {
        const group = administered(friends, args.group);
        const project = group.projects.find(({ key }) => key === args.project);
        if (!project) throw refusal("not-linked");
        await sheets.ask(ask.linkQuestion(group, project, "unlink"), asker);
        await setProjects(
          friends,
          group.id,
          (linked) => linked.filter(({ key }) => key !== project.key),
        );
      },
    ),
    /** A group that can send nothing is forgotten instead, so that its admin can add this Pond again. */
    "group.leave": owners("leave a group", aGroup, async ({ group }, { asker }) => {
      await sheets.ask(ask.leaveQuestion(friends.group(group)), asker);
      await friends.call(
        STUCK.includes(friends.group(group).status) ? "forgetGroup" : "leaveGroup",
        group,
      );
    }),
    /** A null `mode` clears the setting. "auto" needs the ticked `members`, and shows the warning. */
    "group.mode": owners(
      "change a take mode",
      aGroup.extend({
        project: ProjectKey.optional(),
        member: key.optional(),
        mode: z.enum(TAKE_MODES).nullable(),
        members: z.array(key).max(MAX_MEMBERS).optional(),
      }),
      async (args, { asker }) => {
        const { mode, project, member, members = [member] } = args;
        const group = friends.group(args.group);
        const inScope = group.projects.filter(({ key }) =>
          project === undefined || key === project
        );
        if (project !== undefined && inScope.length === 0) throw refusal("not-linked");
        if (member !== undefined && !group.members.some(({ id }) => id === member)) {
          throw refusal("no-such-friend");
        }

        let ticked: GroupRules["auto"] = [];
        if (mode === "auto") {
          const people = group.members.filter(({ id, blocked }) =>
            members.includes(id) && (member ?? id) === id && id !== friends.me && !blocked
          );
          if (people.length === 0) throw refusal("no-members");
          const clones = await findClones(projects);
          ticked = inScope.filter(({ key }) => clones.has(key))
            .map(({ key }) => ({
              project: key,
              repo: clones.get(key)!,
              members: people.map(({ id }) => id),
            }));
          if (ticked.length === 0) throw refusal(inScope.length ? "no-clone" : "not-linked");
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
            rules.held = rules.held.filter((number) =>
              friends.book.find({ group: group.id, number })
            );
          }
        }, { isSafer: mode !== "auto" });
      },
    ),
    "group.limits": owners(
      "change Auto's limits",
      aGroup.extend({ atOnce: range(AT_ONCE), aDay: range(A_DAY) }),
      ({ group, atOnce, aDay }) =>
        friends.choices.changeGroup(
          friends.group(group).id,
          (rules) => void Object.assign(rules, { atOnce, aDay }),
        ),
    ),
    /** Turning it on asks through a sheet. */
    "group.agents": owners(
      "let agents post tasks",
      aGroup.extend({ mayPost: enabled }),
      async (args, { asker }) => {
        const group = friends.group(args.group);
        if (args.mayPost) await sheets.ask(ask.agentsMayPostQuestion(group), asker);
        await friends.choices.changeGroup(
          group.id,
          (rules) => void (rules.agentsMayPost = args.mayPost),
          { isSafer: !args.mayPost },
        );
      },
    ),
  };
}
