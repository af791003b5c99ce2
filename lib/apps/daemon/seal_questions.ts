import type { MovedKey } from "../../core/settings/moved.ts";
import type { SealState } from "../../core/settings/sealed_store.ts";
import type { Question } from "../../core/sheets/sheets.ts";

const NEW_KEY = { id: "new", label: "Start again with a new key" };
const WHAT_IS_LOST =
  "Every safety setting goes back to its safe value, setup and run commands are forgotten, and you get a new Friends identity, so your friends must invite you again.";

/** Their values are keys or digests, which mean nothing to a reader. */
const UNREADABLE = /^friends|^[\w+/= ]{40,}$/;
const MAX_LISTED = 200;

export function carryQuestion({ from, isCopy, values }: MovedKey, state: SealState): Question {
  const lines = [...values].slice(0, MAX_LISTED).map(([name, value]) =>
    UNREADABLE.test(name) || UNREADABLE.test(value) ? name : `${name} = ${value}`
  );
  if (values.size > MAX_LISTED) lines.push(`and ${values.size - MAX_LISTED} more`);
  const isKeyless = state === "keyless";
  return {
    agent: null,
    title: "Carry your settings over to this folder?",
    body: [
      "The safety settings in this Pond folder were sealed when it had another path. If you moved it, carry them over: all that they allow is in force again, and you keep your Friends identity.",
      isCopy && "If it is a copy, use Friends in only one of the two.",
      isKeyless && `Or start again. ${WHAT_IS_LOST}`,
    ].filter(Boolean).join(" "),
    facts: [
      ...from ? [{ label: "Moved from", text: from, form: "line" as const }] : [],
      { label: "Settings", text: lines.join("\n") || "None", form: "block" },
    ],
    grants: [{ id: "carry", label: "Carry them over" }, ...isKeyless ? [NEW_KEY] : []],
    denyLabel: "Cancel",
  };
}

/** `isKnown`: the daemon read the settings before their key went. */
export function newKeyQuestion(isKnown: boolean): Question {
  return {
    agent: null,
    title: "Make a new key for the safety settings?",
    body:
      `Do this only if the old key is gone for good, and not just in a keyring that is closed. ${
        isKnown ? "Your settings and your Friends identity are kept." : WHAT_IS_LOST
      }`,
    facts: [],
    grants: [isKnown ? { id: "new", label: "Make a new key" } : NEW_KEY],
    denyLabel: "Cancel",
  };
}
