import type { Failure } from "../../base/refusal.ts";
import type { Notice } from "./notice.ts";
import type { SealedStore } from "./sealed_store.ts";

interface Facts
  extends Pick<SealedStore, "state" | "isKnown" | "isWaiting" | "problem" | "hasReset"> {
  /** The key was found under the folder's old path. */
  isMoved: boolean;
  hasUnsealed: boolean;
  /** What kept the disk from taking a change that is in force. */
  unsaved: Failure | null;
}

const UNTIL_SEALED = "What you allow now lasts only until Pond's daemon stops.";

/** The bar about the sealed settings. */
export function sealNotice(facts: Facts): Notice | null {
  const { state, isKnown, isWaiting, problem } = facts;
  const bar = (id: string, text: string, actions?: Partial<Notice>): Notice => ({
    id: `settings-${id}`,
    text,
    action: null,
    dismissible: true,
    ...actions,
  });
  const inForce = isKnown
    ? "Your safety settings stay in force."
    : "Any saved safety settings are not in use.";
  const pending = facts.hasUnsealed ? ` ${UNTIL_SEALED}` : "";
  const retry = { action: "retry-keyring" } as const;

  if (facts.unsaved) {
    const text = `A safety setting that you changed is in force, but is not saved yet.`;
    return bar("unsaved", `${text} ${facts.unsaved.message}`, { dismissible: false });
  }
  if (facts.isMoved) {
    const text = "The Pond folder has moved, and its key is still under the old path.";
    return bar("moved", `${text} ${inForce}${pending}`, { action: "choose-key" });
  }
  if (state === "keyless") {
    const text =
      "The keyring does not show Pond's key. If it is in another keyring or database, open that one.";
    return bar("keyless", `${text} ${inForce}${pending}`, { ...retry, otherAction: "choose-key" });
  }
  if (state === "unavailable") {
    const why = isWaiting
      ? "Pond is waiting for the keyring. Answer its dialog, if one is open."
      : problem.code === "keyring-unavailable"
      ? "The keyring is locked or missing."
      : `The sealed settings cannot be opened. ${problem.message}`;
    return bar("unavailable", `${why} ${inForce} ${UNTIL_SEALED}`, retry);
  }
  if (state === "rejected") {
    return bar(
      "rejected",
      "Pond's safety settings were changed or removed outside Pond, so they are back at their safe values. Check them in Settings.",
    );
  }
  if (state === "newer") {
    return bar(
      "newer",
      "A newer Pond saved the safety settings. They are at their safe values here, and changes to them last only until Pond's daemon stops.",
    );
  }
  return !facts.hasReset ? null : bar(
    "reset",
    "Pond's daemon stopped before the keyring took your last changes, so those settings are at their safe values. Check them in Settings.",
  );
}
