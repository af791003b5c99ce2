/** The owner's choices about Friends, and Auto's counts, as one value in the sealed store. */
import { Queue } from "../../../base/async/queue.ts";
import type { SealedStore } from "../../../core/settings/sealed_store.ts";
import type { Group, Note } from "../api.ts";
import { isRefusal, refusal } from "../refusals.ts";
import type { TaskName } from "./book.ts";
import { A_DAY, AT_ONCE } from "./limits.ts";

const NAME = "friends-choices";
const FORMAT = 1;
/** More than a group can have open. */
const TAKEN_KEPT = 2000;

export interface GroupRules extends Pick<Group, "modes" | "atOnce" | "aDay" | "agentsMayPost"> {
  /** What the owner was warned of. The clone is named too, as the list of projects is not sealed. */
  auto: { project: string; repo: string; members: string[] }[];
  /** When Auto started its latest agents. */
  starts: number[];
  /** The tasks that Auto has taken, which it never takes again, and those that it still holds. */
  taken: number[];
  held: number[];
}

export interface Choices {
  format: number;
  on: boolean;
  relay: string | null;
  secret?: string;
  /** Seals the rows of the task book, in base64. */
  taskKey: string;
  taskDigest: string;
  reports: boolean;
  sync: string[];
  usageWaitUntil: number;
  groups: Record<string, GroupRules>;
  taskAgents: (TaskName & { agent: string })[];
  notes: Note[];
}

const SAFE: Choices = {
  format: FORMAT,
  on: false,
  relay: null,
  taskKey: "",
  taskDigest: "",
  reports: true,
  sync: [],
  usageWaitUntil: 0,
  groups: {},
  taskAgents: [],
  notes: [],
};

export function rulesOf({ groups }: Choices, group: string): GroupRules {
  return Object.hasOwn(groups, group) ? groups[group] : {
    modes: [],
    auto: [],
    atOnce: AT_ONCE.defaultBase,
    aDay: A_DAY.defaultBase,
    agentsMayPost: false,
    starts: [],
    taken: [],
    held: [],
  };
}

/** Keeps Auto from taking the task from now on. */
export function markTaken(rules: GroupRules, number: number): void {
  if (!rules.taken.includes(number)) rules.taken = [...rules.taken, number].slice(-TAKEN_KEPT);
}

/** Frees the task's place. Auto does not take it again. */
export function leaveToOwner(rules: GroupRules, number: number): void {
  markTaken(rules, number);
  rules.held = rules.held.filter((held) => held !== number);
}

const SWITCHED_OFF = { on: false, reports: false, sync: [] };
const RULES_OFF = { modes: [{ mode: "off" }], auto: [], agentsMayPost: false };

/** The switches and the ids of the groups that differ. */
function changedParts(before: Choices, after: Choices): string[] {
  const partOf = (choices: Choices, part: string) =>
    JSON.stringify(choices[part as keyof Choices] ?? choices.groups[part]);
  return [...Object.keys(SWITCHED_OFF), ...Object.keys(after.groups)]
    .filter((part) => partOf(before, part) !== partOf(after, part));
}

function withSafePart(sealed: string | undefined, part = ""): string | undefined {
  const choices: Choices | undefined = sealed && JSON.parse(sealed);
  if (choices?.format !== FORMAT) return sealed;
  if (Object.hasOwn(SWITCHED_OFF, part)) {
    Object.assign(choices, { [part]: SWITCHED_OFF[part as keyof typeof SWITCHED_OFF] });
  } else if (Object.hasOwn(choices.groups, part)) Object.assign(choices.groups[part], RULES_OFF);
  return JSON.stringify(choices);
}

/** A count must outlast a restart, so only a change towards safety holds without its seal. */
export class SealedChoices {
  #parsed: { text?: string; choices: Choices } = { choices: SAFE };
  #unsealed: Choices | null = null;
  #queue = new Queue();

  constructor(private store: SealedStore, private onChange: () => void) {
    store.withdrawals.setRule(NAME, withSafePart);
  }

  /** Not to be edited. */
  get now(): Choices {
    if (this.#unsealed) return this.#unsealed;
    const text = this.store.get(NAME);
    if (text !== this.#parsed.text) {
      this.#parsed = { text, choices: text ? { ...SAFE, ...JSON.parse(text) } : SAFE };
    }
    const { choices } = this.#parsed;
    return choices.format === FORMAT ? choices : SAFE;
  }

  /** Runs `edit` on a copy, one at a time, and resolves once that is sealed. */
  change<T>(edit: (choices: Choices) => T, { isSafer = false } = {}): Promise<T> {
    return this.#queue.run(async () => {
      const choices = structuredClone(this.now);
      if (this.#parsed.choices.format !== FORMAT) throw refusal("data-newer");
      const result = edit(choices);
      const text = JSON.stringify(choices);
      if (text === JSON.stringify(this.now)) return result;
      try {
        await this.store.set(NAME, text);
        this.#unsealed = null;
      } catch (error) {
        // Choices that could not be read must not be replaced later by the edited defaults.
        if (!isSafer || this.store.get(NAME) === undefined) {
          throw isRefusal(error, "keyring-unavailable") ? refusal("friends-keyring") : error;
        }
        const parts = changedParts(this.now, choices);
        this.#unsealed = choices;
        await this.store.withdrawals.add(NAME, parts).finally(this.onChange);
      }
      this.onChange();
      return result;
    });
  }

  /** For when the keyring is back. */
  sealPending(): Promise<void> {
    return this.#queue.run(async () => {
      if (this.#unsealed) await this.store.set(NAME, JSON.stringify(this.#unsealed));
      this.#unsealed = null;
    });
  }

  changeGroup<T>(
    group: string,
    edit: (rules: GroupRules, choices: Choices) => T,
    options?: { isSafer: boolean },
  ): Promise<T> {
    return this.change(
      (choices) => edit(choices.groups[group] = rulesOf(choices, group), choices),
      options,
    );
  }
}
