/** The daemon's features, each with the parts of core that it has named. */
import { CLAUDE_NEEDS, claudeFeature } from "../../clis/claude/daemon.ts";
import type { Core, Needs } from "../../core/feature.ts";
import { archiveFeature } from "../../features/archive/daemon.ts";
import { ARCHIVE_NEEDS } from "../../features/archive/host.ts";
import { lookInside } from "../../features/archive/look_inside.ts";
import { browserFeature } from "../../features/browser/daemon.ts";
import { BROWSER_NEEDS } from "../../features/browser/for_daemon.ts";
import { COMPUTER_NEEDS, computerFeature } from "../../features/computer/daemon.ts";
import { containedFeature } from "../../features/contained/daemon.ts";
import { CONTAINED_NEEDS } from "../../features/contained/host.ts";
import { DEPENDENCIES_NEEDS, dependenciesFeature } from "../../features/dependencies/daemon.ts";
import { friendsFeature } from "../../features/friends/daemon.ts";
import { FRIENDS_NEEDS } from "../../features/friends/tasks/host.ts";
import { HISTORY_NEEDS, historyFeature } from "../../features/history/daemon.ts";
import { OPINION_NEEDS, opinionFeature } from "../../features/opinion/daemon.ts";
import { reviewFeature } from "../../features/review/daemon.ts";
import { REVIEW_NEEDS } from "../../features/review/host.ts";
import { shipFeature } from "../../features/ship/daemon.ts";
import { SHIP_NEEDS } from "../../features/ship/host.ts";
import { skillsFeature } from "../../features/skills/daemon.ts";
import { SKILLS_NEEDS } from "../../features/skills/host.ts";
import { turnsFeature } from "../../features/turns/daemon.ts";
import { TURNS_NEEDS } from "../../features/turns/histories.ts";
import { UPDATES_NEEDS, updatesFeature } from "../../features/updates/daemon.ts";
import { USAGE_NEEDS, usageFeature } from "../../features/usage/daemon.ts";
import { DOCTOR_NEEDS, doctorFeature } from "../doctor/daemon.ts";
import { attention, ATTENTION_NEEDS } from "./attention.ts";
import { SEAL_NEEDS, sealKeeper } from "./seal_keeper.ts";

export type Features = ReturnType<typeof featuresOf>;

export function featuresOf(core: Core) {
  const only = <Names extends readonly (keyof Core)[]>(names: Names) =>
    Object.fromEntries(names.map((name) => [name, core[name]])) as Needs<Names>;

  const skills = skillsFeature(only(SKILLS_NEEDS));
  const turns = turnsFeature({
    ...only(TURNS_NEEDS),
    hasSkill: skills.hasSkill,
    onRewind: (agent): void => ship.renewMarks(agent),
  });
  const review = reviewFeature({
    ...only(REVIEW_NEEDS),
    lookInside: (agent, job) => lookInside(only(ARCHIVE_NEEDS), agent, job),
    checkpoints: turns.forReview,
    onScan: (agent): void => void ship.renewMarks(agent),
  });
  const ship = shipFeature({
    ...only(SHIP_NEEDS),
    onRemarks: (agent, remarks) => review.addComments(agent, "github", remarks),
    keepRemarks: (agent, keys) => review.keepComments(agent, "github", keys),
  });
  return [
    sealKeeper(only(SEAL_NEEDS)),
    claudeFeature(only(CLAUDE_NEEDS)),
    archiveFeature(only(ARCHIVE_NEEDS)),
    dependenciesFeature(only(DEPENDENCIES_NEEDS)),
    ship,
    historyFeature(only(HISTORY_NEEDS)),
    turns,
    review,
    opinionFeature({ ...only(OPINION_NEEDS), addComments: review.addComments }),
    skills,
    browserFeature(only(BROWSER_NEEDS)),
    computerFeature(only(COMPUTER_NEEDS)),
    // After those whose plans for a launch it narrows.
    containedFeature({ ...only(CONTAINED_NEEDS), hasSkill: skills.hasSkill }),
    updatesFeature(only(UPDATES_NEEDS)),
    friendsFeature({ ...only(FRIENDS_NEEDS), hasSkill: skills.hasSkill }),
    usageFeature(only(USAGE_NEEDS)),
    attention(only(ATTENTION_NEEDS)),
    doctorFeature(only(DOCTOR_NEEDS)),
  ] as const;
}

/** What all the features have under `Key`, as one object. For a function, what they return. */
export type Joined<Key extends string, List = Features> = List extends
  readonly [infer First, ...infer Rest] ?
    & (First extends Record<Key, infer Part> ? Part extends (...args: never) => infer Slice ? Slice
      : Part
      : unknown)
    & Joined<Key, Rest>
  : unknown;
