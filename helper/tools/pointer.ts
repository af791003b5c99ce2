/** Click, scroll and drag. */
import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Element, Input, Window } from "../desktop/desktop.ts";
import { centre, contains, intersection, type Point } from "../geometry.ts";
import type { Action, Facts } from "../guard/guard.ts";
import { isPressed, type Reach, reachOfClick, reachOfDrag } from "../guard/targets.ts";
import { sleep } from "../locks/waiting.ts";
import { seeAll, type Seen } from "../desktop/tree.ts";
import { admit, type Call, needGrant, seeEnabled, type Tool, windowOf } from "./call.ts";
import { orUnknown, perform, type Reading } from "./perform.ts";
import { locatePixel } from "./screenshots.ts";

const DRAG_MOVES = 12;
const DRAG_MOVE_MS = 8;

type Place = { element?: string; point?: Point };

/** A place as it is at this moment. */
interface Spot {
  window: Window;
  point: Point;
}

interface Aim extends Spot {
  /** The element that was named, and what is under the point. */
  hits: Seen[];
}

export const click: Tool<"click"> = async (call, args) => {
  const { button = "left", count = 1, foreground } = args;
  const { desktop } = call.computer;
  const action: Action = { kind: "click", plain: button === "left" && count === 1 };
  const window = enter(call, args);

  /** What accessibility would press. An element needs no point for that, and may be covered. */
  async function findControl(): Promise<{ at?: Aim; hits: Seen[]; control?: Element }> {
    const at = args.point && await aim(call, args);
    const hits = at?.hits ?? [await seeEnabled(call, args.element!)];
    const [one, another] = hits.filter(({ state }) => isPressed(state));
    const isClear = !another && one?.state.pressable && one.state.enabled;
    return { at, hits, control: isClear ? one.element : undefined };
  }

  async function readPress(): Promise<Reading> {
    const { at, hits, control } = await findControl();
    const place = { desktop, window: at?.window ?? window };
    return {
      window: place.window,
      reach: await orUnknown(reachOfClick(hits, place)),
      obstacle: () => at ? coverOf(call, at) : null,
      act: () => control?.press() ?? false,
    };
  }

  // The way is chosen before the guard runs, so that the owner is not asked twice.
  const canPress = action.plain && !foreground && (await findControl()).control;
  if (!canPress || !await perform(call, { window, steps: [{ action, read: readPress }] })) {
    await point(call, args, action, (point) => ({ kind: "click", point, button, count }));
  }
  return { text: "Clicked." };
};

export const scroll: Tool<"scroll"> = async (call, args) => {
  const { down = 0, right = 0 } = args;
  await point(call, args, { kind: "scroll" }, (point) => ({ kind: "scroll", point, down, right }));
  return { text: "Scrolled." };
};

export const drag: Tool<"drag"> = async (call, { from, to, foreground }) => {
  const { desktop, takeover, clock } = call.computer;
  const other = enter(call, to);
  const window = enter(call, from);
  if (other.app.id !== window.app.id) {
    throw refusal("bad-argument", "A drag must stay within one app.");
  }
  if (!foreground) [from, to].forEach((place) => refuseCovered(call, place));

  function giveWay(): void {
    const isPaused = takeover.check();
    call.signal.throwIfAborted();
    if (isPaused) throw refusal("computer-cancelled");
  }

  async function read(): Promise<Reading> {
    const ends = [await aim(call, from), await aim(call, to)];
    const [start, end] = ends.map(({ point }) => point);
    const [lifted, dropped] = await Promise.all(ends.map((at) => reachAt(call, at)));
    return {
      window: ends[0].window,
      reach: reachOfDrag(lifted, dropped),
      obstacle: () => coverOf(call, ends[0]) ?? coverOf(call, ends[1]),
      async act() {
        // A drag that is cut short goes back, so that it drops nothing on an unchecked place.
        let point = start;
        desktop.post({ kind: "drag", point, phase: "start" });
        try {
          for (let move = 1; move <= DRAG_MOVES; move++) {
            await sleep(clock, DRAG_MOVE_MS, call.signal);
            giveWay();
            const along = (axis: "x" | "y") =>
              start[axis] + (end[axis] - start[axis]) * move / DRAG_MOVES;
            desktop.post({ kind: "drag", point: { x: along("x"), y: along("y") }, phase: "move" });
          }
          await desktop.settle(window);
          giveWay();
          point = end;
        } finally {
          desktop.post({ kind: "drag", point, phase: "end" });
        }
      },
    };
  }
  const steps = [{ action: { kind: "drag" } as const, read }];
  await perform(call, { window, steps, foreground: { movesPointer: true } });
  return { text: "Dragged." };
};

/** Posts one pointer input at a place, in the background if the system can. */
async function point(
  call: Call,
  args: Place & { foreground?: boolean },
  action: Action,
  inputAt: (point: Point) => Input,
): Promise<void> {
  const { desktop } = call.computer;
  const window = enter(call, args);
  if (!args.foreground) refuseCovered(call, args);
  const inBackground = !args.foreground &&
    await desktop.reachesInBackground(window, inputAt(centre(window.bounds)));
  const read = async (): Promise<Reading> => {
    const at = await aim(call, args);
    const reach = await reachAt(call, at);
    const input = inputAt(at.point);
    // The owner's answer covers one use, and a button acts on each click of a double one.
    const isOneUse = at.hits.some(({ state }) => isPressed(state)) &&
      reach?.target.labels.some(hasConsequence);
    if (input.kind === "click" && isOneUse) input.count = 1;
    return {
      window: at.window,
      reach,
      obstacle: () => inBackground && args.element ? null : coverOf(call, at),
      act: () => desktop.post(input, inBackground ? at.window : undefined),
    };
  };
  const foreground = inBackground ? undefined : { movesPointer: true };
  await perform(call, { window, steps: [{ action, read }], foreground });
}

/** The window of a place, if the agent may use it. */
function enter(call: Call, { element, point }: Place): Window {
  if (!element === !point) throw refusal("bad-argument", "Give an element or a point.");
  needGrant(call);
  const window = point ? locatePixel(call, point).window : windowOf(call, element!);
  admit(call, window);
  return window;
}

async function aim(call: Call, place: Place): Promise<Aim> {
  const named = place.element ? await seeEnabled(call, place.element) : null;
  const at = named
    ? await locateElement(call, named.element, windowOf(call, place.element!))
    : locatePixel(call, place.point!);
  const under = await orUnknown(call.computer.desktop.elementsAt(at.window, at.point).then(seeAll));
  const hits = under ?? [];
  const isUnder = hits.some(({ element }) => element.key === named?.element.key);
  // With nothing known of the point, only a control or a field says what a click on it does.
  const counts = named && (hits.length > 0 || isPressed(named.state) || named.state.editable);
  return { ...at, hits: counts && !isUnder ? [named, ...hits] : hits };
}

/** The middle of what shows of an element, which may be in a menu that is open over its window. */
async function locateElement(call: Call, element: Element, own: Window): Promise<Spot> {
  const bounds = await element.bounds();
  const menu = bounds &&
    call.computer.desktop.windows().find((one) =>
      one.isPopup && one.pid === own.pid && contains(one.bounds, centre(bounds))
    );
  const window = menu ?? own;
  const showing = bounds && intersection(bounds, window.bounds);
  if (!showing) throw refusal("computer-outside");
  return { window, point: centre(showing) };
}

function reachAt({ computer: { desktop } }: Call, { hits, window }: Aim): Promise<Reach | null> {
  return orUnknown(reachOfClick(hits, { desktop, window }));
}

function coverOf({ computer }: Call, { window, point }: Spot): Facts["obstacle"] {
  return computer.desktop.windowAt(point) === window.id ? null : "covered";
}

/** Before the window is raised: a point is refused if another app's window is over it. */
function refuseCovered(call: Call, place: Place): void {
  if (!place.point) return;
  const { desktop } = call.computer;
  const { window, point } = locatePixel(call, place.point);
  const top = desktop.windowAt(point);
  const isOwn = desktop.windows().some(({ id, app }) => id === top && app.id === window.app.id);
  if (!isOwn) throw refusal("computer-covered");
}
