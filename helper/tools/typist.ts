import type { Caret, Window } from "../desktop/desktop.ts";
import type { Seen } from "../desktop/tree.ts";
import { isPressed } from "../guard/labels.ts";
import { characterOf, type Chord } from "../keys.ts";
import type { Call } from "./call.ts";
import { EFFECT_MS, soon, watchMenus } from "./effects.ts";
import { markOf, type Outcome, patienceFor, readBack } from "./field.ts";

/**
 * A page may move the focus on when a code or a card number is complete, and says so a moment later.
 * So in a line that is no longer than this, each character is seen to arrive before the next is checked.
 */
const MAX_CODE_LENGTH = 20;
/** For an effect that may well not come. */
const PERHAPS_MS = 300;

/** `text` is given if more than the key's own character went in. */
type Follow = (next?: Chord, text?: string) => Promise<void>;

/** Follows the keys of one call, and finds out what they did. */
export class Typist {
  readonly outcomes: Outcome[] = [];
  /** The characters that have gone to one field in a row. */
  #run: { field: Seen; start: Caret | null; last: Caret | null; text: string } | null = null;
  #patience = EFFECT_MS;

  constructor(private call: Call) {}

  /** Call it before a key is sent. Call what it returns afterwards, with the key that comes next. */
  async expect(
    chord: Chord,
    window: Window,
    focus?: Seen,
  ): Promise<Follow> {
    const character = characterOf(chord);
    if (this.#run && this.#run.field.element.key !== focus?.element.key) await this.#endRun();
    // Typing on a cell opens an editor over it, and the cell holds the text only afterwards.
    const isField = focus?.state.editable && focus.state.role !== "cell";
    if (!character || !isField) return this.#expectOther(chord, window, focus);
    if (!this.#run) {
      const start = await focus.element.caret(0);
      this.#run = { field: focus, start, last: start, text: "" };
    }
    const run = this.#run;
    return async (next, text = character) => {
      run.text += text;
      if (!next || !characterOf(next)) return this.#endRun();
      const { last, field: { state } } = run;
      if (
        !state.isWeb || state.multiline || !last || last.length - last.selected >= MAX_CODE_LENGTH
      ) return;
      const hasArrived = async () =>
        markOf(run.last = await focus.element.caret(0)) !== markOf(last);
      if (!await soon(this.call, hasArrived, this.#patience)) this.#patience = PERHAPS_MS;
    };
  }

  async #expectOther(
    chord: Chord,
    window: Window,
    focus?: Seen,
  ): Promise<Follow> {
    const { call } = this;
    const { desktop } = call.computer;
    const { key, modifiers } = chord;
    if (["menu", "f10"].includes(key) || modifiers.includes("alt")) {
      const hasMenuChanged = watchMenus(desktop, window);
      return async () => void await soon(call, hasMenuChanged, PERHAPS_MS);
    }
    if (!focus || !["tab", "return"].includes(key)) {
      return () => Promise.resolve(void (modifiers.length === 0 && this.outcomes.push("unread")));
    }
    const look = async () => {
      const [state, caret] = await Promise.all([focus.element.read(), focus.element.caret(0)]);
      return `${state?.focused} ${markOf(caret)}`;
    };
    const before = await look();
    // These may move the focus, and the next key must be checked against where it has gone.
    const isDue = key === "tab" || focus.state.multiline;
    const { isWeb, editable } = focus.state;
    // A list keeps the focus while Tab moves inside it.
    const mustShow = isDue && (isWeb || editable || isPressed(focus.state));
    const ms = mustShow ? patienceFor(focus) : isWeb ? PERHAPS_MS : 0;
    return async () => {
      const hasActed = await soon(call, async () => await look() !== before, ms);
      this.outcomes.push(hasActed ? "exact" : "unread");
    };
  }

  async #endRun(): Promise<void> {
    const run = this.#run!;
    this.#run = null;
    if (run.text) this.outcomes.push(await readBack(this.call, run.field, run));
  }
}
