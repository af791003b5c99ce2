/** What has gone wrong with a group or on the way from a friend, and what to do about it. */
import type { Group } from "../../lib/features/friends/api.ts";
import { remedyFor as remedyOf } from "../../lib/features/friends/remedy.ts";
import type { GroupStatus, Problem } from "../../lib/features/friends/service/types.ts";
import { friends } from "./model.ts";

export const GROUP_STATES: Record<GroupStatus, string> = {
  syncing: "Catching up",
  ready: "Up to date",
  gap: "History is missing",
  fork: "History differs",
  rollback: "The relay lost history",
  denied: "Unknown to the relay",
  locked: "Locked out",
};

/** Null unless the group is stuck. */
export function remedyFor(group: Group): string | null {
  return remedyOf(group, friends.value.me?.id);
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
