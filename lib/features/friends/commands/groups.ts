import * as z from "zod";
import { owners, repo } from "../../../core/callers/command.ts";
import { MAX_MEMBERS } from "../../../protocol/wire/limits.ts";
import { type LinkedProject, type Sent, TAKE_MODES } from "../api.ts";
import { refusal } from "../refusals.ts";
import { askWhile } from "../tasks/ask_while.ts";
import { findClones, linkFor } from "../tasks/clones.ts";
import type { Friends } from "../tasks/friends.ts";
import { comingProjects, type KnownGroup, staysLinked, staysMember } from "../tasks/group.ts";
import type { TaskHost } from "../tasks/host.ts";
import { A_DAY, AT_ONCE, MAX_PROJECTS } from "../tasks/limits.ts";
import * as ask from "../tasks/people_questions.ts";
import { ProjectKey } from "../tasks/posts.ts";
import { type GroupRules, rulesOf } from "../tasks/record.ts";
import { whileSending, withdraw } from "../tasks/sending.ts";
import { withMode } from "../tasks/take_mode.ts";
import { keepUp } from "../tasks/upkeep.ts";
import { aGroup, enabled, itemId, key, name } from "./schemas.ts";

const aMember = aGroup.extend({ member: key });
const range = ({ least, most }: { least: number; most: number }) => {
  const rule = `must be from ${least} to ${most}`;
  return z.int(rule).min(least, rule).max(most, rule);
};

const STUCK: KnownGroup["status"][] = ["gap", "fork", "rollback", "denied", "locked"];

function administered(friends: Friends, id: string): KnownGroup {
  const group = friends.group(id);
  if (group.admin !== friends.me) throw refusal("not-admin");
  return group;
}

/** Ends what rested on the group as it was, and says whether the relay has the change. */
async function changed(host: TaskHost, id: string): Promise<Sent> {
  await keepUp(host);
  const waits = ({ edits, leaving }: KnownGroup) => edits.length > 0 || leaving;
  return { sent: await whileSending(host.friends, id, waits) };
}

/** The list is replaced whole, so it must be built on one that has every earlier change. */
function setProjects(
  friends: Friends,
  id: string,
  edit: (projects: LinkedProject[]) => LinkedProject[],
): Promise<void> {
  return friends.sending.run(async () => {
    const projects = edit(comingProjects(friends.group(id)));
    if (projects.length > MAX_PROJECTS) throw refusal("too-many-projects");
    await friends.call("editGroup", id, JSON.stringify({ projects }));
  });
}

export function groupCommands(host: TaskHost) {
  const { friends, projects } = host;
  return {
    "group.create": owners("make a group", z.object({ name }), async ({ name }) => ({
      group: await friends.call("createGroup", name),
    })),
    "group.add": owners("add a member", aMember, async ({ group, member }, { asker }) => {
      const check = () => [administered(friends, group), friends.friend(member)] as const;
      await askWhile(host, ask.memberQuestion(...check(), "add"), { asker, check });
      await friends.call("addMember", group, member);
      return changed(host, group);
    }),
    "group.remove": owners("remove a member", aMember, async (args, { asker }) => {
      const check = () => {
        const group = administered(friends, args.group);
        const member = group.members.find(({ id }) => id === args.member);
        if (!member) throw refusal("no-such-member");
        return [group, member] as const;
      };
      await askWhile(host, ask.memberQuestion(...check(), "remove"), { asker, check });
      await friends.call("removeMember", args.group, args.member);
      return changed(host, args.group);
    }),
    "group.link": owners("link a project", aGroup.extend({ repo }), async (args, { asker }) => {
      const check = () => administered(friends, args.group);
      const group = check();
      const git = await projects.open(args.repo);
      const project = await linkFor(git);
      await askWhile(host, ask.linkQuestion(group, project, "link"), { asker, check });
      projects.add(git.folder);
      await friends.cloneOf(project.key);
      await setProjects(
        friends,
        group.id,
        (linked) => [...linked.filter(({ key }) => key !== project.key), project],
      );
      return changed(host, group.id);
    }),
    "group.unlink": owners(
      "unlink a project",
      aGroup.extend({ project: ProjectKey }),
      async (args, { asker }) => {
        const check = () => administered(friends, args.group);
        const group = check();
        const project = comingProjects(group).find(({ key }) => key === args.project);
        if (!project) throw refusal("not-linked");
        await askWhile(host, ask.linkQuestion(group, project, "unlink"), { asker, check });
        await setProjects(
          friends,
          group.id,
          (linked) => linked.filter(({ key }) => key !== project.key),
        );
        return changed(host, group.id);
      },
    ),
    /** A group that can send nothing is forgotten instead, so that its admin can add this Pond again. */
    "group.leave": owners("leave a group", aGroup, async ({ group }, { asker }) => {
      const check = () => friends.group(group);
      const isStuck = STUCK.includes(check().status);
      await askWhile(host, ask.leaveQuestion(check(), isStuck), { asker, check });
      await friends.call(isStuck ? "forgetGroup" : "leaveGroup", group);
      return changed(host, group);
    }),
    /** `id` names one of the group's `waiting`. A post's text comes back, so that it is not lost. */
    "group.withdraw": owners(
      "withdraw something unsent",
      aGroup.extend({ id: itemId }),
      ({ group, id }) => withdraw(friends, group, id),
    ),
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
          (project === undefined || key === project) && staysLinked(group, key)
        );
        if (project !== undefined && inScope.length === 0) throw refusal("not-linked");
        if (member !== undefined && !group.members.some(({ id }) => id === member)) {
          throw refusal("no-such-member");
        }

        let ticked: GroupRules["auto"] = [];
        if (mode === "auto") {
          const people = group.members.filter(({ id }) =>
            members.includes(id) && (member ?? id) === id && id !== friends.me &&
            staysMember(group, id)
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
            reports: friends.choices.now.reports,
          };
          const check = () => {
            const now = friends.group(group.id);
            const isFriend = (id: string) => now.members.some((m) => m.id === id && m.friend);
            if (
              people.some(({ id, friend }) => !staysMember(now, id) || (friend && !isFriend(id)))
            ) {
              throw refusal("no-such-member");
            }
            if (ticked.some(({ project }) => !staysLinked(now, project))) {
              throw refusal("not-linked");
            }
          };
          await askWhile(host, ask.autoQuestion(group, warning), { asker, check });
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
        const check = () => friends.group(group.id);
        if (args.mayPost) await askWhile(host, ask.agentsMayPostQuestion(group), { asker, check });
        await friends.choices.changeGroup(
          group.id,
          (rules) => void (rules.agentsMayPost = args.mayPost),
          { isSafer: !args.mayPost },
        );
      },
    ),
  };
}
