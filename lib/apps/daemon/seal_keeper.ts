/** Brings the sealed settings back by itself where it can, and asks the owner where it cannot. */
import { logFault } from "../../base/log.ts";
import { none, owners } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import { carryOver, findMovedKey, type MovedKey, notePlace } from "../../core/settings/moved.ts";
import { sealNotice } from "../../core/settings/seal_notice.ts";
import type { SealState } from "../../core/settings/sealed_store.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { carryQuestion, newKeyQuestion } from "./seal_questions.ts";

/** Waits double from the first. They stay short while settings are at stake and a try costs nothing. */
const RETRY_MS = { first: 1000, short: 15_000, long: 10 * 60_000 };
/** A try that takes longer may have put up a dialog. */
const QUIET_MS = 1500;

export const SEAL_NEEDS = [
  "changes",
  "clock",
  "dismissed",
  "home",
  "hooks",
  "keyring",
  "settings",
  "sheets",
  "store",
  "window",
] as const;

export function sealKeeper(host: Needs<typeof SEAL_NEEDS>) {
  const { changes, clock, dismissed, home, hooks, keyring, settings, sheets, store, window } = host;
  let last: SealState | undefined;
  let moved: MovedKey | null = null;
  let isOfferDue = false;
  let retryMs = RETRY_MS.first;
  let cancelRetry: (() => void) | undefined;
  let shown: string | undefined;

  function notice() {
    if (!last) return null;
    const { state, isKnown, isWaiting, problem, hasReset } = store;
    const facts = { state, isKnown, isWaiting, problem, hasReset, unsaved: settings.unsaved };
    return sealNotice({ ...facts, hasUnsealed: settings.hasUnsealed, isMoved: moved !== null });
  }

  function follow(): void {
    const { state } = store;
    if (state !== last) {
      last = state;
      if (state === "sealed") moved = null;
      hooks.run("settingsReloaded").catch((error) => logFault("applying settings", error));
      lookForMove().catch((error) => logFault("looking for a key", error));
    }
    if (state === "sealed" && store.hasKey) notePlace(home);
    changes.notify();
  }

  async function lookForMove(): Promise<void> {
    const isLost = () => store.state === "keyless" || store.state === "rejected";
    if (moved || !isLost()) return;
    const found = await findMovedKey(store, home);
    if (!found || !isLost()) return;
    [moved, isOfferDue] = [found, true];
    changes.notify();
  }

  function planRetry(): void {
    if (store.state === "newer" || store.canSave && !settings.unsaved) {
      cancelRetry?.();
      [cancelRetry, retryMs] = [undefined, RETRY_MS.first];
    } else if (last && !cancelRetry) {
      cancelRetry = clock.after(keyring.wasDeclined ? RETRY_MS.long : retryMs, retry);
    }
  }

  async function retry(): Promise<void> {
    const start = clock.now();
    if (!store.isWaiting) await settings.reload();
    const wasQuiet = clock.now() - start < QUIET_MS;
    const isAtStake = store.hasFile || settings.hasUnsealed;
    retryMs = Math.min(2 * retryMs, wasQuiet && isAtStake ? RETRY_MS.short : RETRY_MS.long);
    cancelRetry = undefined;
    planRetry();
  }

  async function chooseKey(asker: Asker): Promise<void> {
    await lookForMove();
    isOfferDue = false;
    const found = moved;
    if (!found && store.state !== "keyless") throw refusal("key-not-lost");
    const question = found ? carryQuestion(found, store.state) : newKeyQuestion(store.isKnown);
    const carries = await sheets.ask(question, asker) === "carry";
    await store.briefly(carries ? carryOver(store, found!) : store.rekey(null));
    await settings.reload();
  }

  store.changes.listen(follow);
  changes.listen(() => {
    planRetry();
    // A bar that was closed shows again when its trouble comes back.
    const { id } = notice() ?? {};
    if (shown && shown !== id) dismissed.delete(shown);
    shown = id;
    if (!isOfferDue || !window.isOpen) return;
    isOfferDue = false;
    // The bar offers it again.
    chooseKey({ key: "moved folder", signal: new AbortController().signal }).catch(() => {});
  });

  const commands = {
    /** Tries a locked or missing keyring again. */
    "settings.reload": owners("reload the settings", none, async () => {
      if (store.isWaiting) {
        keyring.giveUp();
        await store.changes.until(() => !store.isWaiting, { ms: QUIET_MS });
      }
      await settings.reload();
      await hooks.run("settingsReloaded");
      lookForMove().catch((error) => logFault("looking for a key", error));
    }),
    /** Asks through a sheet whether to carry a moved folder's key over, or to make a new one. */
    "settings.chooseKey": owners(
      "replace the settings' key",
      none,
      (_, { asker }) => chooseKey(asker),
    ),
  };
  return { commands, notice } satisfies Feature;
}
