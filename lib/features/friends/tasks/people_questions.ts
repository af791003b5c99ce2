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

export function removeFriendQuestion({ name }: Named): Question {
  return confirm("Remove this friend?", "Remove", {
    body: "They lose their access to your inbox. Groups that you share stay as they are.",
    facts: [line("Friend", name)],
  });
}

export function blockQuestion({ name }: Named): Question {
  return confirm("Block this person?", "Block", {
    body:
      "They lose their access to your inbox, and Pond ignores their later invites and tasks. Groups that you share stay as they are.",
    facts: [line("Person", name)],
  });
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
      body: "The group gets a new key, so they can read nothing that is posted from now on.",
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
      body: "Its open tasks can no longer be taken. Agents that work on one go on.",
      facts,
    });
}

export function leaveQuestion(group: Named): Question {
  return confirm("Leave this group?", "Leave", {
    body:
      "Its tasks are removed from your Inbox. Your agents stay. Only its admin can add you again.",
    facts: [line("Group", group.name)],
  });
}

export function syncQuestion(repo: string): Question {
  return confirm("Turn on Sync with GitHub?", "Turn on Sync", {
    body:
      "Pond will fetch the branches that tasks name from your own remote, and tell your groups the branch and commit of task work that you push. Every push still needs your click. No code goes through the relay.",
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
  { names, repos, atOnce, aDay }: {
    names: string[];
    repos: string[];
    atOnce: number;
    aDay: number;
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
    ],
  });
}
