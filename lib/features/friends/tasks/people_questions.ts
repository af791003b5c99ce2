/** The sheets about friends and groups. A name has been checked to hold nothing hidden. */
import { line, list } from "../../../core/sheets/facts.ts";
import type { Question } from "../../../core/sheets/sheets.ts";
import type { LinkedProject } from "../api.ts";
import type { Person } from "../service/types.ts";

type Named = { name: string };

function confirm(title: string, label: string, rest: Pick<Question, "body" | "facts">): Question {
  return { agent: null, title, ...rest, grants: [{ id: "yes", label }], denyLabel: "Cancel" };
}

const COMPARE =
  "Compare all twelve groups of the safety code with them, by voice or in person. If the codes differ, someone else has the link.";

function safetyCode(code: string): Question["facts"][number] {
  return {
    label: "Safety code",
    text: code.replace(/((?:\d{5} ){3}\d{5}) /g, "$1\n"),
    form: "block",
  };
}

export function joinQuestion(invite: Named & { safetyCode: string; relay: string }): Question {
  return confirm(`Add ${invite.name} as a friend?`, "Add", {
    body: COMPARE,
    facts: [safetyCode(invite.safetyCode), line("Their relay", invite.relay)],
  });
}

export function askingQuestion(friend: Named & { safetyCode: string }): Question {
  const title = `${friend.name} wants to join with your invite`;
  return {
    ...confirm(title, "Add", { body: COMPARE, facts: [safetyCode(friend.safetyCode)] }),
    denyLabel: "Not them",
  };
}

/** The groups that the owner shares with someone, by whether the owner is their admin. */
export interface Shared {
  own: string[];
  others: string[];
}

function parting(question: Question, { own, others }: Shared): Question {
  const label = `${question.grants[0].label} and remove from groups`;
  return {
    ...question,
    facts: [
      ...question.facts,
      ...list("Groups that you can remove them from", own),
      ...list("Groups that they stay in", others),
    ],
    grants: [...question.grants, ...own.length > 0 ? [{ id: "everywhere", label }] : []],
  };
}

export function removeFriendQuestion({ name }: Named, shared: Shared): Question {
  const question = confirm("Remove this friend?", "Remove", {
    body:
      "They lose their access to your inbox, and Auto no longer takes their tasks. In a group that you still share, they can read, post and take tasks.",
    facts: [line("Friend", name)],
  });
  return parting(question, shared);
}

export function blockQuestion({ name }: Named, shared: Shared): Question {
  const question = confirm("Block this person?", "Block", {
    body:
      "You see none of their invites, tasks or reports. Tasks of theirs that you hold are given back, and your agents stay yours. In a group that you still share they can read your tasks but not take them, and every member's Pond learns that.",
    facts: [line("Person", name)],
  });
  return parting(question, shared);
}

export function memberQuestion(group: Named, member: Person, change: "add" | "remove"): Question {
  const facts = [line("Group", group.name), line("Member", member.name)];
  return change === "add"
    ? confirm("Add this member?", "Add member", {
      body:
        "They will see the members, the linked projects and every task from now on, and can post and take tasks.",
      facts,
    })
    : confirm("Remove this member?", "Remove member", {
      body:
        "The group gets a new key, so they can read nothing that is posted from then on, and they are told. Their unfinished tasks are cancelled, those that they hold open again, and Auto ends for them.",
      facts,
    });
}

export function linkQuestion(
  group: Named,
  project: LinkedProject,
  change: "link" | "unlink",
): Question {
  const facts = [line("Group", group.name), line("Remote", project.key)];
  return change === "link"
    ? confirm("Link this project?", "Link project", {
      body:
        "Members see its remote's address, by which their Ponds find their own clones. No code is shared.",
      facts,
    })
    : confirm("Unlink this project?", "Unlink project", {
      body:
        "Its open tasks can no longer be taken, and Auto ends for it. Agents that work on one go on, and still report.",
      facts,
    });
}

export function leaveQuestion(group: Named, isStuck: boolean): Question {
  const others = isStuck
    ? "Nothing can be sent to the group, so its members are not told. Ask its admin to remove you."
    : "Your unfinished tasks are cancelled, and those that you hold open again.";
  return confirm("Leave this group?", "Leave", {
    body:
      `Its tasks are removed from your Inbox, with any that you have not sent yet. ${others} Your agents stay, and report no more. Only its admin can add you again.`,
    facts: [line("Group", group.name)],
  });
}

export function syncQuestion(repo: string): Question {
  return confirm("Turn on Sync with GitHub?", "Turn on Sync", {
    body:
      "Pond will fetch the branches that tasks name from your own remote, and tell everyone in a task's group the branch and commit of its work once that is on the remote, however it got there. Pond itself pushes only after your click. No code goes through the relay.",
    facts: [line("Project", repo)],
  });
}

export function agentsMayPostQuestion(group: Named): Question {
  return confirm("Let your agents offer tasks to this group?", "Allow", {
    body: "Each one shows as a card in your Inbox, and is sent only if you click Post.",
    facts: [line("Group", group.name)],
  });
}

export function autoQuestion(
  group: Named,
  { names, repos, atOnce, aDay, reports }: {
    names: string[];
    repos: string[];
    atOnce: number;
    aDay: number;
    reports: boolean;
  },
): Question {
  return confirm("Take tasks automatically?", "Turn on Auto", {
    body: `Tasks from ${
      new Intl.ListFormat("en").format(names)
    } will reach your agent without you reading them first.`,
    facts: [
      line("Group", group.name),
      ...list("Projects", repos),
      line("Limits", `${atOnce} at a time, ${aDay} a day, in manual permission mode`),
      line("It gets", "Your shell's variables, with those for its own sign-in"),
      line("Left out", "Your included files, setup command and other secret-looking variables"),
      line(
        "The group sees",
        reports ? "Each take, and the agent's progress and summary" : "Each take",
      ),
    ],
  });
}
