/**
 * After an upgrade the old daemon keeps running, and serves the new window and the new `pond`. This
 * fills in what the wire has gained since the first release, so that both can trust their types.
 */
import type { CommandName, Result } from "./api.ts";

/** A function makes a missing field's value. Anything else leads into an object or a list's items. */
type Added<Value> = Value extends readonly (infer Item)[] ? Added<Item>
  : Value extends object
    ? { [Key in keyof Value]?: ((older: Value) => Value[Key]) | Added<Value[Key]> }
  : never;

const none = () => [];
const nothing = () => null;
const unset = () => undefined;
const no = () => false;
const blank = () => "";

const AGENT = {
  cli: () => "claude",
  model: nothing,
  effort: nothing,
  // It has each project's mode, and the loosest promises nothing.
  mode: () => "claude-default" as const,
  contained: no,
  subfolder: blank,
  warnings: none,
  pullRequest: nothing,
};
const PULL_REQUEST = { decision: nothing, remarks: () => 0 };
const MARKS = {
  newBase: unset,
  localBase: unset,
  isMerging: no,
  incoming: () => 0,
  wasSquashed: no,
  conflictsWithIncoming: no,
  pullRequest: PULL_REQUEST,
  remote: () => ({ isGitHub: false, answeredAt: null, problem: null }),
};
const SCAN = { leftOut: nothing };
const REVIEW = {
  ...SCAN,
  files: { mode: nothing },
  scope: () => ({ kind: "branch" as const }),
  remarks: none,
  shifts: () => ({}),
  isPolled: no,
};
const FRIENDS = {
  needsKeyring: no,
  friends: { untold: no },
  groups: { waiting: none, leaving: no },
  notes: none,
};
/** That daemon does not say, and only its `unsent` count shows what it has yet to send. */
const SENT = { sent: () => true };

const RESULTS: { [Name in CommandName]?: Added<Result<Name>> } = {
  "state.watch": {
    agents: {
      ...AGENT,
      queue: none,
      timeline: () => 0,
      containment: nothing,
      looserMode: nothing,
      wasCutOff: no,
      costUsd: nothing,
      contextPercent: nothing,
      reviewer: nothing,
      next: nothing,
      marks: MARKS,
      gitFailure: nothing,
      unticked: () => 0,
    },
    clis: ({ claudePath }) => [{
      id: "claude",
      name: "Claude Code",
      shortName: "Claude",
      modes: [],
      models: [],
      efforts: [],
      path: claudePath,
    }],
    projects: {
      hosts: none,
      defaults: () => ({ cli: null, model: null, effort: null, contained: false }),
    },
    sheets: { form: unset },
    notices: { otherAction: unset },
    preferences: { quotes: () => true, webgl: no },
    layout: nothing,
    limits: none,
    unseen: none,
    notifies: no,
    friends: FRIENDS,
    computerProblem: nothing,
  },
  "unstarted.list": { attachments: none, choices: () => ({}) },
  "agent.new": AGENT,
  "agent.list": AGENT,
  "agent.wait": AGENT,
  "agent.stop": AGENT,
  "agent.resume": AGENT,
  "agent.archive": AGENT,
  "agent.restore": AGENT,
  "agent.diff": SCAN,
  "agent.pr": { pullRequest: nothing, warnings: none },
  "review.watch": REVIEW,
  "review.send": { waitsFor: nothing },
  "review.patches": { versions: () => ({ old: null, new: null }) },
  "ship.update": { newBase: unset, from: unset },
  "ship.push": { pullRequest: PULL_REQUEST },
  "feed.list": { says: nothing },
  "skill.list": { skills: { compatibility: blank }, advice: unset },
  "skill.add": { added: { compatibility: blank, notes: none } },
  "skill.output": { files: { copied: unset }, replaced: none },
  "friends.list": FRIENDS,
  "tasks.list": { work: nothing, waiting: nothing, barred: none },
  "friends.open": SENT,
  "task.post": SENT,
  "task.giveBack": SENT,
  "task.cancel": SENT,
  "task.finish": SENT,
  "group.add": SENT,
  "group.remove": SENT,
  "group.link": SENT,
  "group.unlink": SENT,
  "group.leave": SENT,
  "self.progress": { notes: none },
  "self.task.post": SENT,
  "self.task.finish": SENT,
};

const EVENTS: Record<string, object> = {
  state: { state: RESULTS["state.watch"] },
  // Its redraw is then drawn as if it were live output.
  "terminal.reset": { bytes: () => 0, isShort: no },
  review: { review: REVIEW },
  feed: { entry: RESULTS["feed.list"] },
};

function fill<Value>(value: Value, added?: object): Value {
  if (!added || !value || typeof value !== "object") return value;
  for (const item of Array.isArray(value) ? value : [value]) {
    for (const [key, inner] of Object.entries(added)) {
      if (typeof inner !== "function") fill(item[key], inner);
      else if (!(key in item)) item[key] = inner(item);
    }
  }
  return value;
}

export function wholeResult(command: string, result: unknown): unknown {
  const added = RESULTS[command as CommandName];
  const wasEmpty = added === SENT || command === "review.send" || command === "self.progress";
  return fill(result ?? (wasEmpty ? {} : null), added);
}

export function wholeEvent<Event extends { event: string }>(event: Event): Event {
  return fill(event, EVENTS[event.event]);
}
