/** Auto: takes what take_mode.ts allows. */
import { Coalesced } from "../../../base/async/coalesced.ts";
import { failureOf } from "../../../protocol/answer.ts";
import type { Task } from "../api.ts";
import { isRefusal, refusal } from "../refusals.ts";
import { decisionOn, isOffered, type KnownGroup } from "./group.ts";
import type { TaskHost } from "./host.ts";
import { A_DAY } from "./limits.ts";
import { type Choices, type GroupRules, leaveToOwner, markTaken, rulesOf } from "./record.ts";
import { planFor, takeAndStart } from "./take.ts";
import { type AutoVerdict, nextForAuto, takeMode } from "./take_mode.ts";

const REST_MS = 100;
const RETRY_MS = 60_000;
/** What trying again would not mend. */
const LASTING = [
  "sensitive-branch",
  "sync-off",
  "commit-missing",
  "not-linked",
  "no-such-task",
  "task-gone",
  "task-barred",
] as const;
/** A timer stands still while the computer sleeps. */
const LONGEST_TIMER_MS = 10 * 60_000;

export function autoVerdict(
  { friends, clock }: TaskHost,
  group: KnownGroup,
  choices: Choices,
): AutoVerdict {
  const rules = rulesOf(choices, group.id);
  if (rules.auto.length === 0) return null;
  const verdict = nextForAuto({
    rules,
    tasks: friends.tasks(group.id).filter((task) =>
      isOffered(group, task, friends.me) && !decisionOn(group, task.number)
    ),
    me: friends.me,
    now: clock.now(),
    isReady: friends.isReady(group),
    usageWaitUntil: choices.usageWaitUntil,
  });
  const trouble = friends.autoTrouble.get(group.id);
  return verdict && "take" in verdict && trouble && trouble.until > clock.now() ? trouble : verdict;
}

export function runAuto(host: TaskHost): void {
  const { friends, clock } = host;
  let cancelTimer: (() => void) | undefined;
  const rounds = new Coalesced(async () => {
    cancelTimer?.();
    if (!friends.view) return;
    try {
      let wake = Infinity;
      for (const { id } of friends.view.groups) {
        // Friends may have been turned off, or the group left, during an earlier start.
        const group = friends.view?.groups.find((group) => group.id === id);
        const verdict = group && autoVerdict(host, group, friends.choices.now);
        if (verdict && "take" in verdict) await start(host, verdict.take);
        else wake = Math.min(wake, verdict?.until ?? Infinity);
      }
      if (wake < Infinity) {
        cancelTimer = clock.after(
          Math.min(wake - clock.now(), LONGEST_TIMER_MS),
          () => rounds.request(),
        );
      }
    } catch (error) {
      host.feed.add(null, "refusal", `Auto could not go on. ${failureOf(error).message}`);
    }
  }, { clock, restMs: REST_MS });
  friends.news.listen(() => rounds.request());
}

/** The start is counted, under the seal, before the take is posted. */
async function start(host: TaskHost, task: Task): Promise<void> {
  const { friends, clock, feed } = host;
  const { group, number } = task;
  const change = <T>(edit: (rules: GroupRules, choices: Choices) => T) =>
    friends.choices.changeGroup(group, edit);
  const { repo } = rulesOf(friends.choices.now, group).auto.find(({ project }) =>
    project === task.project
  )!;
  const at = clock.now();
  try {
    const plan = await planFor(host, task, repo);
    if (plan.sensitive.length > 0) throw refusal("sensitive-branch");
    const isStillAllowed = await change((rules, choices) => {
      const verdict = autoVerdict(host, friends.group(group), choices);
      if (!verdict || !("take" in verdict) || verdict.take.number !== number) return false;
      markTaken(rules, number);
      rules.held.push(number);
      rules.starts = [...rules.starts, at].slice(-A_DAY.most);
      return true;
    });
    if (!isStillAllowed) return;
    const agent = await takeAndStart(host, plan, {
      asker: { key: "auto", signal: new AbortController().signal },
      isStillWanted: () =>
        takeMode(rulesOf(friends.choices.now, group), task, friends.me) === "auto",
    });
    feed.add(agent.id, "grant", "Auto took this task from a friend.");
  } catch (error) {
    if (
      !rulesOf(friends.choices.now, group).taken.includes(number) && !isRefusal(error, ...LASTING)
    ) {
      const wait = `Auto could not start task ${number}, and tries again each minute. ${
        failureOf(error).message
      }`;
      friends.autoTrouble.set(group, { wait, until: clock.now() + RETRY_MS });
      host.changes.notify();
      return friends.news.notify();
    }
    if (!friends.view?.groups.some(({ id }) => id === group)) return;
    await change((rules) => {
      leaveToOwner(rules, number);
      if (isRefusal(error, "task-gone")) {
        rules.starts = rules.starts.filter((start) => start !== at);
      }
    });
    feed.add(null, "refusal", `Auto left task ${number} for you. ${failureOf(error).message}`);
  }
}
