/** Puts the input guard in front of everything that an agent does to a page. */
import type { ElementHandle } from "puppeteer-core";
import { type Gesture, judgeInput, type TargetFacts } from "../input_guard.ts";
import { webAddress } from "../origin.ts";
import { refusal } from "../refusals.ts";
import { cropAround } from "./pictures.ts";
import { isFrameAway, type Probe } from "./probe.ts";
import { shown } from "./shown.ts";

const ON_LOCALHOST: TargetFacts = {
  away: false,
  isPassword: false,
  takesText: false,
  labels: [],
  submitLabels: [],
  choiceLabels: [],
};

let lastShield = 0;

interface Attempt {
  gesture: Gesture;
  /** Finds what the gesture would land on now. */
  target(): Promise<ElementHandle>;
  /** In place of the target's own. */
  labels?: string[];
  perform(): Promise<unknown>;
}

/** Performs the gesture if the guard allows it, or the owner does and nothing has changed since. */
export async function guarded(probe: Probe, attempt: Attempt): Promise<void> {
  const { gesture } = attempt;
  const look = async () => {
    // A certificate warning is passed by a link, or by typing a word.
    if (probe.tab.hasFailed) throw refusal("browser-own-page");
    const target = probe.frames.some(isFrameAway) ? await attempt.target() : null;
    const facts = target && isFrameAway(target.frame)
      ? { ...await probe.call(target.frame, "factsOf", target), away: true }
      : ON_LOCALHOST;
    const verdict = judgeInput(gesture, { ...facts, labels: attempt.labels ?? facts.labels });
    if (verdict !== "allow" && "refuse" in verdict) throw refusal(verdict.refuse);
    return { target, verdict, seen: JSON.stringify([facts, target?.frame.url()]) };
  };

  const { target, verdict, seen } = await look();
  if (verdict !== "allow") {
    const origin = originOf(target!.frame.url());
    const crop = await cropAround(probe, target!);
    await probe.session.host.confirm({ origin, label: shown(verdict.ask), crop });
    probe.signal.throwIfAborted();
    const isSame = await look().then(async (again) =>
      again.seen === seen && await target!.evaluate((a, b) => a === b, again.target!)
    ).catch(() => false);
    if (!isSame) throw refusal("browser-target-changed");
  }
  await shielded(probe, { ...attempt, checked: target });
}

export function originOf(address: string): string {
  return webAddress(address)?.origin ?? shown(address);
}

/** A page can move the focus or its controls between the check and the input, or during it. */
async function shielded(
  probe: Probe,
  { gesture, checked, perform }: Attempt & { checked: ElementHandle | null },
): Promise<void> {
  const id = ++lastShield;
  const frames = probe.frames.filter(isFrameAway);
  const maySubmit = gesture.kind === "key" && gesture.key === "Enter";
  // Any other key clicks only as an access key, which nothing has checked.
  const mayClick = gesture.kind === "key"
    ? /^(Enter|Space|Arrow.*)$/.test(gesture.key)
    : gesture.kind === "click";
  let stopped: ("click" | "text" | null)[] = [];
  await probe.tab.settling(async () => {
    try {
      const others = frames.filter((frame) => frame !== checked?.frame);
      await probe.callEverywhere(others, "raiseShield", id, null, false);
      // This fails if the frame has gone on to another page, which nothing has checked.
      if (checked && frames.includes(checked.frame)) {
        await probe.call(checked.frame, "raiseShield", id, mayClick ? checked : null, maySubmit);
      }
      probe.signal.throwIfAborted();
      await perform();
    } finally {
      stopped = await probe.callEverywhere(frames, "lowerShield", id);
    }
  });
  probe.refresh();
  if (stopped.includes("text")) throw refusal("browser-password");
  if (stopped.includes("click")) throw refusal("browser-target-changed");
}
