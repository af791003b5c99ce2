/** Type, set a value and press keys. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Element, Input, Window } from "../desktop/desktop.ts";
import { type Reach, reachOfKeys, reachOfValue, reachOfWrite } from "../guard/targets.ts";
import { type Chord, chordFor, parseChord } from "../keys.ts";
import { sleep } from "../locks/waiting.ts";
import type { Seen } from "../desktop/tree.ts";
import {
  admit,
  type Call,
  needGrant,
  seeEnabled,
  type Tool,
  windowById,
  windowOf,
} from "./call.ts";
import { orUnknown, perform, type Step } from "./perform.ts";

const MOVES_FOCUS = ["tab", "return"];
/** A web page moves its focus in another process, a moment after its window has taken the key. */
const FOCUS_MOVE_MS = 50;

export const type: Tool<"type"> = async (call, { text, element, window: id, foreground }) => {
  if (!element && id === undefined) {
    throw refusal("bad-argument", "Give an element or a window.");
  }
  needGrant(call);
  const window = element ? windowOf(call, element) : windowById(call, id!);
  admit(call, window);
  const isInserted = element && !foreground && !/[\n\t]/.test(text) &&
    await perform(call, { window, steps: [write(call, element, (field) => field.insert(text))] });
  if (!isInserted) {
    await pressAll(call, { window, chords: [...text].map(chordFor), element, foreground });
  }
  return { text: "Typed." };
};

export const setValue: Tool<"set_value"> = async (call, { element, value }) => {
  needGrant(call);
  const window = windowOf(call, element);
  admit(call, window);
  const steps = [write(call, element, (field) => field.setValue(value), reachOfValue)];
  if (!await perform(call, { window, steps })) {
    // A web page's fields take only keys.
    const { state } = await seeEnabled(call, element);
    if (!state.editable || /[\n\t]/.test(value)) throw refusal("computer-not-settable");
    const keys = value ? [...value].map(chordFor) : [parseChord("backspace")];
    const chords = [call.computer.desktop.conventions.selectAll, ...keys];
    await pressAll(call, { window, chords, element });
  }
  return { text: "Set." };
};

export const pressKeys: Tool<"press_keys"> = async (call, args) => {
  const chord = parseChord(args.keys);
  needGrant(call);
  const window = windowById(call, args.window);
  admit(call, window, { kind: "keys", chord });
  const chords = Array<Chord>(args.repeat ?? 1).fill(chord);
  await pressAll(call, { window, chords, foreground: args.foreground });
  return { text: "Pressed." };
};

/** A step that changes a field through accessibility. */
function write(
  call: Call,
  reference: string,
  act: (field: Element) => Promise<boolean>,
  reachOf: (field: Seen) => Reach | Promise<Reach> = reachOfWrite,
): Step {
  return {
    action: { kind: "write" },
    async read() {
      const field = await seeEnabled(call, reference);
      const window = windowOf(call, reference);
      return { window, reach: await reachOf(field), act: () => act(field.element) };
    },
  };
}

/** Each key is a step of its own, so the guard sees wherever the focus has moved to. */
async function pressAll(call: Call, { window, chords, element, foreground }: {
  window: Window;
  chords: Chord[];
  /** Gets the focus first. */
  element?: string;
  foreground?: boolean;
}): Promise<void> {
  const { desktop } = call.computer;
  const inputOf = (chord: Chord): Input => ({ kind: "keys", chord });
  // Only the modifiers decide this, and no later key has more of them than the first.
  const inBackground = !foreground && chords.length > 0 &&
    await desktop.reachesInBackground(window, inputOf(chords[0]));

  /** The app's own dialog may have taken the keyboard. If another app has, it is asked back once. */
  async function receiver(): Promise<Window> {
    if (inBackground) return windowById(call, window.id);
    const find = async () => {
      const id = await desktop.keyboardWindow();
      return desktop.windows().find((one) => one.id === id && one.pid === window.pid);
    };
    const found = await find();
    if (found || call.computer.takeover.check()) return found ?? window;
    await desktop.raise(windowById(call, window.id));
    return await find() ?? window;
  }

  const steps = chords.map((chord, index): Step => ({
    action: { kind: "keys", chord },
    async read() {
      if (MOVES_FOCUS.includes(chords[index - 1]?.key)) {
        await sleep(call.computer.clock, FOCUS_MOVE_MS, call.signal);
      }
      const target = await receiver();
      const reach = await orUnknown(reachOfKeys(chord, { desktop, window: target }));
      // Few layouts have a key for such a character, and lending it one is slow on X11.
      const isForeign = chord.modifiers.length === 0 && chord.key > "~";
      return {
        window: target,
        reach,
        obstacle: async () =>
          inBackground || await desktop.keyboardWindow() === target.id ? null : "unfocused",
        async act() {
          if (isForeign && await reach?.field?.insert(chord.key)) return;
          desktop.post(inputOf(chord), inBackground ? target : undefined);
        },
      };
    },
  }));
  if (element) steps.unshift(write(call, element, (field) => field.focus()));
  const plan = { window, steps, foreground: inBackground ? undefined : { movesPointer: false } };
  if (!await perform(call, plan)) throw refusal("computer-not-settable");
}
