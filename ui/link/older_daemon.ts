/**
 * After an upgrade the old daemon keeps running, and opens the new window. This fills in what the
 * wire has gained since the first release, so that the rest of the page can trust its types.
 */
import type { CommandName, Result } from "../../lib/apps/daemon/api.ts";

/** A function makes a missing field's value. Anything else leads into an object or a list's items. */
type Added<Value> = Value extends readonly (infer Item)[] ? Added<Item>
  : Value extends object ? { [Key in keyof Value]?: (() => Value[Key]) | Added<Value[Key]> }
  : never;

const none = () => [];
const nothing = () => null;
const unset = () => undefined;
const blank = () => "";

const AGENT = { subfolder: blank, warnings: none };
const SCAN = { leftOut: nothing };

const RESULTS: { [Name in CommandName]?: Added<Result<Name>> } = {
  "state.watch": {
    agents: { ...AGENT, looserMode: nothing },
    notices: { otherAction: unset },
  },
  "agent.new": AGENT,
  "agent.stop": AGENT,
  "agent.resume": AGENT,
  "agent.archive": AGENT,
  "agent.restore": AGENT,
  "review.watch": SCAN,
  "skill.list": { skills: { compatibility: blank }, advice: unset },
  "skill.add": { added: { compatibility: blank, notes: none } },
  "skill.output": { files: { copied: unset }, replaced: none },
};

const EVENTS: Record<string, object> = {
  state: { state: RESULTS["state.watch"] },
  review: { review: SCAN },
};

function fill<Value>(value: Value, added?: object): Value {
  if (!added || !value || typeof value !== "object") return value;
  for (const item of Array.isArray(value) ? value : [value]) {
    for (const [key, inner] of Object.entries(added)) {
      if (typeof inner !== "function") fill(item[key], inner);
      else if (!(key in item)) item[key] = inner();
    }
  }
  return value;
}

export function wholeResult<Value>(command: CommandName, result: Value): Value {
  return fill(result, RESULTS[command]);
}

export function wholeEvent<Event extends { event: string }>(event: Event): Event {
  return fill(event, EVENTS[event.event]);
}
