/** Carries out an action: the locks, the facts, the guard, the owner's answer, and then the events. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Window } from "../desktop/desktop.ts";
import { grown, intersection, likeness } from "../geometry.ts";
import { guard } from "../guard/guard.ts";
import { picture, THUMBNAIL } from "../image/picture.ts";
import { askThrough } from "../link.ts";
import { type Call, standingFacts } from "./call.ts";
import { menusOf } from "./effects.ts";
import { noteInput, reopening } from "./menu_trail.ts";
import type { Plan, Reading } from "./step.ts";

/** How much of the control's surroundings the owner sees. */
const CROP_MARGIN = 80;
/** Long text gives the foreground back this often, so that other agents do not wait it out. */
const MAX_STEPS_A_TURN = 250;
/** Facts that have waited longer than this for the input lane are read again. */
const MAX_FACT_AGE_MS = 250;
/** So are those of a window that has moved meanwhile, this often. */
const MAX_MOVES = 20;

/** A null label asks about acting blind. */
type Question = { label: string | null; reading: Reading };
type Outcome = "done" | "failed" | "paused" | Question;

/** Resolves false if a step could not be done this way, so that the caller may try another. */
export async function perform(call: Call, plan: Plan): Promise<boolean> {
  const { computer, session, signal } = call;
  const { clock, desktop, takeover } = computer;
  let next = 0;
  let moves = 0;
  let approved: string | null = null;

  async function runSteps(): Promise<Outcome> {
    for (const first = next; next < plan.steps.length; next++, approved = null) {
      if (next - first >= MAX_STEPS_A_TURN) return "paused";
      const step = plan.steps[next];
      const reading = await step.read();
      const readAt = clock.now();
      const { window, reach } = reading;
      if (window.app.id !== plan.window.app.id) throw refusal("computer-changed");
      const outcome = await computer.lane.run(signal, async (): Promise<Outcome> => {
        if (clock.now() - readAt > MAX_FACT_AGE_MS) return "paused";
        if (hasMoved(call, window)) {
          if (++moves > MAX_MOVES) throw refusal("computer-moving");
          return "paused";
        }
        const obstacle = await reading.obstacle?.() ?? null;
        const isPaused = takeover.check();
        signal.throwIfAborted();
        if (isPaused) return "paused";
        const verdict = guard(step.action, {
          ...standingFacts(call, window.app),
          secureInput: desktop.secureInput(),
          obstacle,
          target: reach.target,
          mayActBlind: session.blind.has(window.app.id),
          approved: step.approved ?? approved,
        });
        if (verdict.is === "refuse") throw refusal(verdict.code);
        if (verdict.is === "ask") return { label: verdict.label, reading };
        noteInput(call, step, reading);
        return await reading.act() === false ? "failed" : "done";
      });
      if (outcome !== "done") return outcome;
      // The next step's facts must be read after the app has taken this one in.
      await desktop.settle(window);
      if (await reading.after?.() === false) return "failed";
      next += reading.ahead?.() ?? 0;
    }
    // Some apps answer before they act, but not twice.
    if (plan.foreground) await desktop.settle(plan.window);
    return "done";
  }

  await computer.leases.take(session, plan.window.app.id, signal);
  const turn = plan.foreground &&
    { ...plan.foreground, holder: session, window: plan.window, signal };
  while (true) {
    await takeover.quiet(signal);
    const outcome = await (turn ? computer.foreground.run(turn, runSteps) : runSteps());
    if (outcome === "done" || outcome === "failed") return outcome === "done";
    if (outcome === "paused" || outcome === null) continue;
    const { label, reading } = outcome;
    const hadMenu = menusOf(desktop, reading.window).length > 0;
    // No lock but the lease is held while the owner thinks, and everything is read again afterwards.
    await askOwner(call, outcome);
    if (label === null) session.blind.add(reading.window.app.id);
    else approved = reading.reach.target.identity;
    await takeover.quiet(signal);
    if (hadMenu && menusOf(desktop, reading.window).length === 0) {
      const again = reopening(call, plan.steps[next], reading);
      if (!again) throw refusal("computer-changed");
      return perform(call, { ...again, steps: [...again.steps, ...plan.steps.slice(next + 1)] });
    }
  }
}

function hasMoved({ computer }: Call, { id, bounds }: Window): boolean {
  const now = computer.desktop.windows().find((one) => one.id === id);
  return now !== undefined && likeness(now.bounds, bounds) < 1;
}

async function askOwner(
  { computer: { desktop, link }, session, signal, verify }: Call,
  { label, reading: { window, reach } }: Question,
): Promise<void> {
  const [shownIn = window] = menusOf(desktop, window);
  const bounds = shownIn.isPopup || label === null ? null : await reach.shown?.bounds();
  const area = (bounds && intersection(grown(bounds, CROP_MARGIN), window.bounds)) ??
    shownIn.bounds;
  const crop = await picture(desktop, { windows: [shownIn], area, limit: THUMBNAIL })
    .then(({ png }) => png, () => undefined);
  const app = { id: window.app.id, name: window.app.name };
  await askThrough(link, "confirm", { agent: session.driver.agent, app, label, crop, signal });
  await verify();
  signal.throwIfAborted();
}
