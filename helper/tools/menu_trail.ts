/** The owner's click on a sheet closes an open menu. So Pond keeps the inputs that opened it, to repeat them. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import { seeAll } from "../desktop/tree.ts";
import { reachOfKeys } from "../guard/key_targets.ts";
import { reachOfClick } from "../guard/targets.ts";
import type { Posted } from "../session.ts";
import { type Call, windowById } from "./call.ts";
import { menusOf, soon, watchMenus } from "./effects.ts";
import type { Plan, Reading, Step } from "./step.ts";

const MAX_TRAIL = 100;

/** Call it just before the step acts. */
export function noteInput({ computer, session }: Call, step: Step, reading: Reading): void {
  const { window, input, reach } = reading;
  if (!input || menusOf(computer.desktop, window).length === 0) session.trail = [];
  if (!input || session.trail.length === MAX_TRAIL) return;
  session.trail.push({ action: step.action, window, input, identity: reach.target.identity });
}

/** Opens the menu again, and then takes the step that the owner has allowed. Null if it cannot. */
export function reopening(call: Call, { action }: Step, reading: Reading): Plan | null {
  const { trail } = call.session;
  const { window, input, reach } = reading;
  if (!input || trail.length === 0) return null;
  const all = [...trail, { action, window, input, identity: reach.target.identity }];
  return {
    window: trail[0].window,
    steps: all.map((posted, index) => again(call, posted, all[index + 1])),
    foreground: { movesPointer: true },
  };
}

/** Each input must reach just what it reached the first time. */
function again(
  call: Call,
  { action, input, identity, window: first }: Posted,
  next?: Posted,
): Step {
  const { desktop } = call.computer;
  const receiver = () =>
    input.kind === "keys" ? desktop.keyboardWindow() : desktop.windowAt(input.point);
  return {
    action,
    approved: identity,
    async read() {
      const id = await receiver();
      if (id === null) throw refusal("computer-changed");
      const window = windowById(call, id);
      const place = { desktop, window };
      const hasMenuChanged = watchMenus(desktop, window);
      const opensMenu = next &&
        (menusOf(desktop, window).length === 0 || next.window.id !== first.id);
      return {
        window,
        input,
        reach: input.kind === "keys"
          ? await reachOfKeys(input.chord, place)
          : await reachOfClick(await seeAll(await desktop.elementsAt(window, input.point)), place),
        obstacle: async () => await receiver() === id ? null : "covered",
        act: () => desktop.post(input),
        after: async () => void (opensMenu && await soon(call, hasMenuChanged)),
      };
    },
  };
}
