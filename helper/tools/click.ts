import { hasConsequence } from "../../lib/core/sheets/consequence/match.ts";
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { ToolArgs } from "../../lib/features/computer/tools.ts";
import type { ElementState, Window } from "../desktop/desktop.ts";
import { see, type Seen } from "../desktop/tree.ts";
import { isPressed } from "../guard/labels.ts";
import { reachOfClick } from "../guard/targets.ts";
import { type Aim, aim, coverOf, enter, refuseCovered } from "./aim.ts";
import { type Call, seeEnabled, type Tool } from "./call.ts";
import { EFFECT_MS, menusOf, soon, watchMenus, watchWindows } from "./effects.ts";
import { patienceFor } from "./field.ts";
import { perform } from "./perform.ts";
import type { Reading, Step } from "./step.ts";

/** For a menu that may or may not come. */
const MENU_MS = 1500;

type Args = ToolArgs<"click">;

export const click: Tool<"click"> = async (call, args) => {
  const window = enter(call, args);
  const changes = watchWindows(call.computer.desktop, window);
  if (!await press(call, window, args) && !await clickWithPointer(call, window, args)) {
    throw refusal("computer-unmoved");
  }
  return { text: `Clicked.${changes()}` };
};

const isPlain = ({ button = "left", count = 1 }: Args) => button === "left" && count === 1;

/** Through accessibility, which needs neither the pointer nor the front. False if that did nothing. */
async function press(call: Call, window: Window, args: Args): Promise<boolean> {
  const { desktop } = call.computer;
  if (!isPlain(args) || args.foreground || menusOf(desktop, window).length > 0) return false;
  if (args.point && !desktop.conventions.hitsAreExact) return false;

  async function findControl(): Promise<{ at?: Aim; hits: Seen[]; control?: Seen }> {
    const at = args.point && await aim(call, args);
    const hits = at?.hits ?? [await seeEnabled(call, args.element!)];
    const [one, another] = hits.filter(({ state }) => isPressed(state));
    const isClear = !another && one?.state.pressable && one.state.enabled && !one.state.opensMenu;
    return { at, hits, control: isClear ? one : undefined };
  }

  async function read(): Promise<Reading> {
    const { at, hits, control } = await findControl();
    return {
      window: at?.window ?? window,
      reach: at?.reach ?? await reachOfClick(hits, { desktop, window }),
      obstacle: () => at ? coverOf(call, at) : null,
      act: () => control?.element.press() ?? false,
      after: () => hasSwitched(call, control),
    };
  }

  // The way is chosen before the guard runs, so that the owner is not asked twice.
  const steps = [{ action: { kind: "click", plain: true } as const, read }];
  return Boolean((await findControl()).control) && perform(call, { window, steps });
}

/** False if a control that should have switched did not. */
export function clickWithPointer(call: Call, window: Window, args: Args): Promise<boolean> {
  const { desktop } = call.computer;
  const { button = "left", count = 1 } = args;
  if (!args.foreground) refuseCovered(call, args);
  const steps: Step[] = [];
  const step = (left: number): Step => ({
    action: { kind: "click", plain: isPlain(args) },
    async read() {
      const at = await aim(call, args, { hovers: true });
      const control = at.hits.findLast(({ state }) => isPressed(state));
      // A button acts on each click, and the first may put another in its place.
      const input = { kind: "click", point: at.point, button, count: control ? 1 : left } as const;
      const hasMenuChanged = watchMenus(desktop, at.window);
      const isDue = opensMenu(at.hits) && menusOf(desktop, at.window).length === 0;
      return {
        ...at,
        input,
        obstacle: () => coverOf(call, at),
        act: () => desktop.post(input),
        async after() {
          // The owner's answer covers one use.
          const isOneUse = at.reach.target.labels.some(hasConsequence);
          if (left > input.count && !isOneUse) steps.push(step(left - 1));
          if (button === "right" || opensMenu(at.hits)) {
            await soon(call, hasMenuChanged, isDue ? EFFECT_MS : MENU_MS);
          } else await awaitFocus(call, at);
          return button === "right" || hasSwitched(call, control);
        },
      };
    },
  });
  steps.push(step(count));
  return perform(call, { window, steps, foreground: { movesPointer: true } });
}

/** A page's own menus are part of the page, but for the list of a select. */
function opensMenu(hits: Seen[]): boolean {
  const states = hits.map(({ state }) => state);
  if (states.some(({ editable }) => editable)) return false;
  if (states.some(({ role }) => role === "combobox")) return true;
  if (states.some(({ role }) => role === "document")) return false;
  const item = states.findLast((state) => isPressed(state) || state.role === "menu");
  const isInBar = states.some(({ role }) => role === "menubar");
  return item !== undefined && (isInBar || item.opensMenu || item.role === "menu");
}

/** Until a page says that a field has the focus, the next key would be checked against the last one. */
async function awaitFocus(call: Call, { hits }: Aim): Promise<void> {
  const field = hits.find(({ state }) => state.isWeb && state.editable && state.enabled);
  if (field) await soon(call, async () => (await field.element.read())?.focused ?? true);
}

/** True of any control that has no state to read back. */
function hasSwitched(call: Call, control?: Seen): boolean | Promise<boolean> {
  const mustSwitch = ({ role, checked }: ElementState) =>
    role === "checkbox" || (role === "radio" && !checked);
  if (!control || !mustSwitch(control.state)) return true;
  return soon(
    call,
    async () => (await see(control.element))?.state.checked !== control.state.checked,
    patienceFor(control),
  );
}
