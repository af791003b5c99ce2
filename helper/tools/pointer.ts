/** Scroll and drag. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import { centre, type Point } from "../geometry.ts";
import { reachOfDrag } from "../guard/targets.ts";
import { sleep } from "../locks/waiting.ts";
import { aim, coverOf, enter, refuseCovered } from "./aim.ts";
import type { Tool } from "./call.ts";
import { watchWindows } from "./effects.ts";
import { perform } from "./perform.ts";
import type { Reading } from "./step.ts";

const DRAG_MOVES = 12;
const DRAG_MOVE_MS = 8;

export const scroll: Tool<"scroll"> = async (call, args) => {
  const { desktop } = call.computer;
  const { down = 0, right = 0 } = args;
  const inputAt = (point: Point) => ({ kind: "scroll", point, down, right } as const);
  const window = enter(call, args);
  if (!args.foreground) refuseCovered(call, args);
  const inBackground = !args.foreground &&
    await desktop.reachesInBackground(window, inputAt(centre(window.bounds)));
  const read = async (): Promise<Reading> => {
    const at = await aim(call, args);
    return {
      ...at,
      obstacle: () => inBackground && args.element ? null : coverOf(call, at),
      act: () => desktop.post(inputAt(at.point), inBackground ? at.window : undefined),
    };
  };
  const foreground = inBackground ? undefined : { movesPointer: true };
  await perform(call, { window, steps: [{ action: { kind: "scroll" }, read }], foreground });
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
    return {
      window: ends[0].window,
      reach: reachOfDrag(ends[0].reach, ends[1].reach),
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
  const changes = watchWindows(desktop, window);
  await perform(call, { window, steps, foreground: { movesPointer: true } });
  return { text: `Dragged.${changes()}` };
};
