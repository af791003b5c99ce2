/** Sends keys. Each is a step of its own, so the guard sees wherever the focus has moved to. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Window } from "../desktop/desktop.ts";
import { see, type Seen } from "../desktop/tree.ts";
import { reachOfKeys } from "../guard/key_targets.ts";
import { reachOf } from "../guard/labels.ts";
import { characterOf, type Chord } from "../keys.ts";
import { type Call, seeEnabled, windowById } from "./call.ts";
import { clickWithPointer } from "./click.ts";
import { EFFECT_MS, soon } from "./effects.ts";
import { insertInto, type Outcome, patienceFor } from "./field.ts";
import { perform } from "./perform.ts";
import type { Step } from "./step.ts";
import { Typist } from "./typist.ts";

/** For a window that has just come to the front to say where its focus is. */
const FOCUS_MS = 500;
const LOOK_AHEAD = 60;

interface Keys {
  window: Window;
  chords: Chord[];
  /** Gets the focus first. */
  element?: string;
  foreground?: boolean;
  /** Only the text matters, and not that it comes as keys. */
  isText?: boolean;
}

/** Tries the background first, if the system can reach it. */
export async function pressAll(call: Call, keys: Keys): Promise<Outcome> {
  // Only the modifiers decide this, and no later key has more of them than the first.
  const inBackground = !keys.foreground &&
    await call.computer.desktop.reachesInBackground(keys.window, {
      kind: "keys",
      chord: keys.chords[0],
    });
  const outcome = await send(call, keys, inBackground);
  const mayRepeat = inBackground && outcome === "nothing" && keys.chords.every(characterOf);
  return mayRepeat ? send(call, keys, false) : outcome;
}

async function send(
  call: Call,
  { window, chords, element, isText }: Keys,
  inBackground: boolean,
): Promise<Outcome> {
  const typist = new Typist(call);
  const steps = keySteps(call, { window, chords, isText, typist, inBackground });
  const foreground = inBackground ? undefined : { movesPointer: false };
  const run = (first: Step[]) => perform(call, { window, steps: [...first, ...steps], foreground });
  if (!element) await run([]);
  else if (!await run([focusStep(call, window, element)])) {
    // GTK 4 moves the focus only for a click, which also moves the caret.
    const field = await seeEnabled(call, element);
    if (!field.state.editable) throw refusal("computer-not-settable");
    const caret = await field.element.caret(0);
    await clickWithPointer(call, window, { element });
    if (caret) await field.element.moveCaret(caret.at);
    if (!await run([focusStep(call, window, element)])) throw refusal("computer-not-settable");
  }
  const { outcomes } = typist;
  const hasText = outcomes.includes("exact") || outcomes.includes("altered");
  if (outcomes.includes("nothing")) return hasText ? "altered" : "nothing";
  return (["altered", "unread"] as const).find((one) => outcomes.includes(one)) ?? "exact";
}

function focusStep(call: Call, window: Window, reference: string): Step {
  return {
    action: { kind: "write" },
    async read() {
      const field = await seeEnabled(call, reference);
      const hasFocus = async () => (await field.element.read())?.focused;
      return {
        window,
        reach: reachOf([field]),
        act: () => field.element.focus(),
        after: () => soon(call, hasFocus, patienceFor(field)),
      };
    },
  };
}

function keySteps(
  call: Call,
  { window, chords, isText, typist, inBackground }: Keys & {
    typist: Typist;
    inBackground: boolean;
  },
): Step[] {
  const { desktop, takeover } = call.computer;
  let mayHaveFocus = true;

  /** The app's own dialog may have taken the keyboard. If another app has, it is asked back once. */
  async function receiver(): Promise<Window> {
    if (inBackground) return windowById(call, window.id);
    const find = async () => {
      const id = await desktop.keyboardWindow();
      return desktop.windows().find((one) => one.id === id && one.pid === window.pid);
    };
    const found = await find();
    if (found || takeover.check()) return found ?? window;
    await desktop.raise(windowById(call, window.id));
    return await find() ?? window;
  }

  /** For a moment a window gives no focus, or a page gives itself and not its field. */
  async function reachOfKey(chord: Chord, target: Window) {
    const place = { desktop, window: target };
    const isSure = (role?: string) => role && (role !== "document" || !characterOf(chord));
    const reach = await reachOfKeys(chord, place);
    if (isSure(reach.focus?.state.role) || !mayHaveFocus) return reach;
    const look = async () => isSure((await see(await desktop.focusedElement(target)))?.state.role);
    const root = await see(await desktop.tree(target));
    // A browser always has the focus somewhere.
    const ms = root?.state.isWeb && !reach.focus ? EFFECT_MS : FOCUS_MS;
    mayHaveFocus = root !== null && await soon(call, look, ms);
    return root ? reachOfKeys(chord, place) : reach;
  }

  /** The text from this key on that may go in through accessibility instead. */
  function insertable(index: number, { state }: Seen): string {
    const first = characterOf(chords[index]) ?? "";
    // Few layouts have a key for such a character, and lending it one is slow on X11.
    if (!isText || !state.multiline || state.isWeb) return first > "~" ? first : "";
    // A document keeps the focus whatever is typed, and would be drawn anew for each key.
    const end = chords.findIndex((chord, at) => at >= index && !characterOf(chord));
    return chords.slice(index, end < 0 ? undefined : end).map(characterOf).join("");
  }

  return chords.map((chord, index): Step => ({
    action: { kind: "keys", chord },
    async read() {
      const target = await receiver();
      const reach = await reachOfKey(chord, target);
      const { focus } = reach;
      const following = chords.slice(index + 1, index + LOOK_AHEAD).map(({ key }) => key);
      const input = { kind: "keys", chord, following } as const;
      const follow = await typist.expect(chord, target, focus);
      let inserted: string | undefined;
      const ahead = () => inserted ? [...inserted].length - 1 : 0;
      return {
        window: target,
        reach,
        input,
        obstacle: async () =>
          inBackground || await desktop.keyboardWindow() === target.id ? null : "unfocused",
        async act() {
          const text = focus && insertable(index, focus);
          if (text && await insertInto(call, focus, text) !== "nothing") inserted = text;
          else desktop.post(input, inBackground ? target : undefined);
        },
        after: () => follow(chords[index + ahead() + 1], inserted),
        ahead,
      };
    },
  }));
}
