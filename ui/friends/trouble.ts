/** What has gone wrong with a group or on the way from a friend, and what to do about it. */
import type { Group } from "../../lib/features/friends/api.ts";
import type { GroupStatus, Problem } from "../../lib/features/friends/service/types.ts";
import { isMe } from "./model.ts";

export const GROUP_STATES: Record<GroupStatus, string> = {
  syncing: "Catching up",
  ready: "Up to date",
  gap: "History is missing",
  fork: "History differs",
  rollback: "The relay lost history",
  denied: "Refused by the relay",
  locked: "Locked out",
};

/** Null unless the group is stuck. */
export function remedyFor({ status, admin }: Group): string | null {
  const anew = "make a new group";
  const lasting = (members: string) => `If this lasts, ${isMe(admin) ? anew : members}.`;
  const rejoin = "leave the group and ask its admin to add you again";
  switch (status) {
    case "gap":
      return `Pond is asking the relay for it. ${lasting("ask the admin to add you again")}`;
    case "fork":
      return `The relay shows another history than the one you have. ${lasting(rejoin)}`;
    case "rollback":
      return `Members put it back as they come online. If this lasts, ${anew}.`;
    case "denied":
      return `It does not know the group, or you as its member. ${lasting(rejoin)}`;
    case "locked":
      return isMe(admin)
        ? "A member changed the group's key without you. Pond is sending a new one."
        : "A member changed the group's key without you. Ask the admin to add you again.";
    default:
      return null;
  }
}

const CHECK = "Auto skips the tasks from before it. Ask their posters before you take one.";

export const PROBLEMS: Record<Problem, { what: string; next: string }> = {
  gap: { what: "Something is missing from what arrived", next: `Pond asked again. ${CHECK}` },
  fork: {
    what: "Two histories of the group differ",
    next: `Compare task lists with another member. ${CHECK}`,
  },
  replay: { what: "Something old arrived again", next: "Pond ignored it. Nothing needs doing." },
  rollback: {
    what: "The relay lost the end of the group's history",
    next: "Members put it back as they come online.",
  },
  forged: {
    what: "Something arrived that is not authentic",
    next: "Pond skipped it. If it goes on, tell the group's admin or whoever runs the relay.",
  },
  unusable: {
    what: "Something arrived that this Pond cannot use",
    next: "Pond skipped it. Check that you both run the same version.",
  },
  lost: {
    what: "Something was lost, or may not have been sent",
    next: `Check that your last post shows. ${CHECK}`,
  },
};
