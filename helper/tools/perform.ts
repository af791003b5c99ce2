/** Carries out an action: the locks, the facts, the guard, the owner's answer, and then the events. */
import { isRefusal, refusal } from "../../lib/features/computer/refusals.ts";
import type { Window } from "../desktop/desktop.ts";
import { grown, intersection } from "../geometry.ts";
import { type Action, type Facts, guard } from "../guard/guard.ts";
import type { Reach } from "../guard/targets.ts";
import { picture, THUMBNAIL } from "../image/picture.ts";
import { askThrough } from "../link.ts";
import { type Call, standingFacts } from "./call.ts";

/** How much of the control's surroundings the owner sees. */
const CROP_MARGIN = 80;
/** Long text gives the foreground back this often, so that other agents do not wait it out. */
const MAX_STEPS_A_TURN = 250;
/** Facts that have waited longer than this for the input lane are read again. */
const MAX_FACT_AGE_MS = 250;

/** What a step would do at this moment. */
export interface Reading {
  window: Window;
  reach: Reach | null;
  /** Asked last of all, with no wait between it and `act`. */
  obstacle?(): Facts["obstacle"] | Promise<Facts["obstacle"]>;
  /** False if it could not be done this way. */
  act(): unknown;
}

export interface Step {
  action: Action;
  read(): Promise<Reading>;
}

interface Plan {
  window: Window;
  steps: Step[];
  /** Set for steps that need the window in front. */
  foreground?: { movesPointer: boolean };
}

type Outcome = "done" | "failed" | "paused" | { label: string | null; reading: Reading };

/** Resolves false if a step could not be done this way, so that the caller may try another. */
export async function perform(call: Call, plan: Plan): Promise<boolean> {
  const { computer, session, signal } = call;
  const { clock, desktop, takeover } = computer;
  let next = 0;
  let approved: string | null = null;

  async function runSteps(): Promise<Outcome> {
    for (const first = next; next < plan.steps.length; next++, approved = null) {
      if (next - first === MAX_STEPS_A_TURN) return "paused";
      const { action, read } = plan.steps[next];
      const reading = await read();
      const readAt = clock.now();
      const { window, reach } = reading;
      if (window.app.id !== plan.window.app.id) throw refusal("computer-changed");
      const outcome = await computer.lane.run(signal, async (): Promise<Outcome> => {
        if (clock.now() - readAt > MAX_FACT_AGE_MS) return "paused";
        const obstacle = await reading.obstacle?.() ?? null;
        const isPaused = takeover.check();
        signal.throwIfAborted();
        if (isPaused) return "paused";
        const verdict = guard(action, {
          ...standingFacts(call, window.app),
          secureInput: desktop.secureInput(),
          obstacle,
          target: reach?.target ?? null,
          mayActBlind: session.mayActBlind(window),
          approved,
        });
        if (verdict.is === "refuse") throw refusal(verdict.code);
        if (verdict.is === "ask") return { label: verdict.label, reading };
        return await reading.act() === false ? "failed" : "done";
      });
      if (outcome !== "done") return outcome;
      // The next step's facts must be read after the app has taken this one in.
      await desktop.settle(window);
    }
    return "done";
  }

  await computer.leases.take(session, plan.window.app.id, signal);
  while (true) {
    await takeover.quiet(signal);
    const outcome = await (plan.foreground ? inForeground(call, plan, runSteps) : runSteps());
    if (outcome === "done" || outcome === "failed") return outcome === "done";
    if (outcome === "paused") continue;
    // No lock but the lease is held while the owner thinks, and everything is read again afterwards.
    await askOwner(call, outcome);
    if (outcome.label === null) session.allowBlind(outcome.reading.window);
    else approved = outcome.reading.reach!.target.identity;
  }
}

/** For reading a target. An app that does not answer is one that does not say. */
export function orUnknown<T>(reading: Promise<T>): Promise<T | null> {
  return reading.catch((error) => {
    if (isRefusal(error, "computer-unresponsive")) return null;
    throw error;
  });
}

function inForeground(
  { computer, signal }: Call,
  { window, foreground }: Plan,
  job: () => Promise<Outcome>,
): Promise<Outcome> {
  const { desktop, takeover } = computer;
  return computer.foreground.run(signal, async () => {
    if (takeover.check()) return "paused";
    signal.throwIfAborted();
    const { clicks } = takeover;
    const restore = await desktop.rememberUser();
    try {
      await desktop.raise(window);
      return await job();
    } finally {
      takeover.check();
      // A user who has clicked has chosen where to be.
      const isUntouched = takeover.clicks === clicks;
      await restore({ focus: isUntouched, pointer: isUntouched && foreground!.movesPointer });
    }
  });
}

async function askOwner(
  { computer: { desktop, link }, session, signal, verify }: Call,
  { label, reading: { window, reach } }: { label: string | null; reading: Reading },
): Promise<void> {
  const bounds = reach && await orUnknown(reach.shown.bounds());
  const area = (bounds && intersection(grown(bounds, CROP_MARGIN), window.bounds)) ?? window.bounds;
  const crop = await picture(desktop, { windows: [window], area, limit: THUMBNAIL })
    .then(({ png }) => png, () => undefined);
  const app = { id: window.app.id, name: window.app.name };
  await askThrough(link, "confirm", { agent: session.driver.agent, app, label, crop, signal });
  await verify();
  signal.throwIfAborted();
}
