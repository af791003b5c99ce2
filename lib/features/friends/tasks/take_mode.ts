/** Whose tasks are taken how, and when Auto may start one. All of it is pure. */
import { DAY_MS } from "../../../base/async/clock.ts";
import type { TakeMode, TakeScope, Task } from "../api.ts";
import type { GroupRules } from "./record.ts";

type Modes = Pick<GroupRules, "modes" | "auto">;

/** The most specific setting wins: a member in a project, a member, a project, then the group. */
function setMode({ modes }: Modes, { project, member }: Required<TakeScope>): TakeMode {
  const scopes: TakeScope[] = [{ project, member }, { member }, { project }, {}];
  return scopes.flatMap((scope) => modes.find((rule) => isSame(rule, scope))?.mode ?? [])[0] ??
    "ask";
}

function isSame(a: TakeScope, b: TakeScope): boolean {
  return a.project === b.project && a.member === b.member;
}

/** Auto holds only for a member and a project that its warning named, so later ones stay on Ask. */
export function takeMode(
  rules: Modes,
  { project, author, byAgent }: Pick<Task, "project" | "author" | "byAgent">,
  me: string,
): TakeMode {
  const mode = setMode(rules, { project, member: author });
  if (mode !== "auto") return mode;
  const wasNamed = rules.auto.some((auto) =>
    auto.project === project && auto.members.includes(author)
  );
  return wasNamed && !byAgent && author !== me ? "auto" : "ask";
}

/** With a mode set or cleared. `ticked` is whom the warning named, for each project in the scope. */
export function withMode(
  rules: Modes,
  { mode, ticked = [], ...scope }: TakeScope & { mode: TakeMode | null; ticked?: Modes["auto"] },
): Modes {
  const modes = [
    ...rules.modes.filter((rule) => !isSame(rule, scope)),
    ...mode ? [{ ...scope, mode }] : [],
  ];
  const auto = rules.auto.filter(({ project }) =>
    !ticked.some((entry) => entry.project === project)
  );
  for (const entry of ticked) {
    // Setting one member leaves the others of that project as they were.
    const others = scope.member === undefined
      ? []
      : rules.auto.find(({ project }) => project === entry.project)?.members ?? [];
    auto.push({ ...entry, members: [...new Set([...others, ...entry.members])] });
  }
  return keepAuto({ modes, auto }, (pair) => setMode({ modes, auto }, pair) === "auto");
}

/** Forgets the pairs that fail `keep`, so that none comes back on without the warning. */
export function keepAuto(
  { modes, auto }: Modes,
  keep: (pair: Required<TakeScope>) => boolean,
): Modes {
  const kept = auto.map((entry) => ({
    ...entry,
    members: entry.members.filter((member) => keep({ project: entry.project, member })),
  }));
  return { modes, auto: kept.filter(({ members }) => members.length > 0) };
}

/** The same for good: a setting of Auto that now covers nothing is cleared too. */
export function endAuto(rules: Modes, ends: (pair: Required<TakeScope>) => boolean): Modes {
  const { modes, auto } = keepAuto(rules, (pair) => !ends(pair));
  const covers = ({ auto }: Pick<Modes, "auto">, { project, member }: TakeScope) =>
    auto.some((entry) =>
      (project ?? entry.project) === entry.project && (!member || entry.members.includes(member))
    );
  const hasEnded = (rule: Modes["modes"][number]) =>
    rule.mode === "auto" && covers(rules, rule) && !covers({ auto }, rule);
  return { modes: modes.filter((rule) => !hasEnded(rule)), auto };
}

/** A task that Auto has had once, or that is in doubt, is left to the owner. */
export function modeNow(rules: GroupRules, task: Task, me: string): TakeMode {
  const mode = takeMode(rules, task, me);
  return mode === "auto" && (task.doubtful || rules.taken.includes(task.number)) ? "ask" : mode;
}

interface AutoFacts {
  rules: GroupRules;
  /** Oldest first. */
  tasks: Task[];
  me: string;
  now: number;
  isReady: boolean;
  usageWaitUntil: number;
}

export type AutoVerdict = { take: Task } | { wait: string; until?: number } | null;

/** Null when there is nothing for Auto to take. */
export function nextForAuto(
  { rules, tasks, me, now, isReady, usageWaitUntil }: AutoFacts,
): AutoVerdict {
  const take = tasks.find((task) => task.status === "open" && modeNow(rules, task, me) === "auto");
  if (!take) return null;
  if (!isReady) return { wait: "Auto waits until the group is up to date with the relay." };
  if (usageWaitUntil > now) {
    return { wait: "Auto waits, since you are close to your usage limit.", until: usageWaitUntil };
  }
  // A start that seems to lie ahead still counts, so setting the clock back frees none.
  const today = rules.starts.filter((start) => start > now - DAY_MS).sort((a, b) => b - a);
  if (today.length >= rules.aDay) {
    return {
      wait: `Auto has made its ${rules.aDay === 1 ? "start" : `${rules.aDay} starts`} for the day.`,
      until: today[rules.aDay - 1] + DAY_MS,
    };
  }
  if (rules.held.length >= rules.atOnce) {
    return { wait: `Auto waits until task ${rules.held.join(" or ")} is finished or given back.` };
  }
  return { take };
}
