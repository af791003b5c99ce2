/** Type, set a value and press keys. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { Seen } from "../desktop/tree.ts";
import { reachOfValue } from "../guard/targets.ts";
import { type Chord, chordFor, parseChord } from "../keys.ts";
import { enter } from "./aim.ts";
import {
  admit,
  type Call,
  needGrant,
  seeEnabled,
  type Tool,
  windowById,
  windowOf,
} from "./call.ts";
import { soon, watchWindows } from "./effects.ts";
import { insertInto, type Outcome, patienceFor, plain } from "./field.ts";
import { perform } from "./perform.ts";
import { pressAll } from "./press_all.ts";

const TYPED = {
  exact: "Typed.",
  altered: "Sent the text, but the field holds something else. Take a snapshot.",
  unread: "Sent the keys, but could not read back what they did. Look at the app.",
};

export const type: Tool<"type"> = async (call, { text, element, window: id, foreground }) => {
  if (!element && id === undefined) {
    throw refusal("bad-argument", "Give an element or a window.");
  }
  needGrant(call);
  const window = element ? enter(call, { element }) : windowById(call, id!);
  admit(call, window);
  if (!text) throw refusal("bad-argument", "Give some text.");
  const changes = watchWindows(call.computer.desktop, window);
  const chords = [...text].map(chordFor);
  let outcome = element && !foreground && !/[\n\t]/.test(text)
    ? await write(call, element, (field) => insertInto(call, field, text))
    : "nothing";
  if (outcome === "nothing") {
    outcome = await pressAll(call, { window, chords, element, foreground, isText: !foreground });
  }
  if (outcome === "nothing") throw refusal("computer-no-effect");
  return { text: TYPED[outcome] + changes() };
};

export const setValue: Tool<"set_value"> = async (call, { element, value }) => {
  const window = enter(call, { element });
  const field = await seeEnabled(call, element);
  const { editable, multiline, secure } = field.state;
  const before = secure ? "" : await field.element.value();

  async function readValue(): Promise<Outcome> {
    let now = before;
    const isIt = (held: string) =>
      editable ? plain(held) === plain(value) : held !== "" && Number(held) === Number(value);
    const isSet = await soon(
      call,
      async () => isIt(now = await field.element.value()),
      patienceFor(field),
    );
    return isSet ? "exact" : now === before ? "nothing" : "altered";
  }

  let outcome = await write(
    call,
    element,
    async () => await field.element.setValue(value) ? readValue() : "nothing",
  );
  if (outcome === "nothing") {
    // A web page's fields take only keys.
    const isTypable = editable && !value.includes("\t") && (multiline || !value.includes("\n"));
    if (!isTypable) throw refusal("computer-not-settable");
    const keys = value ? [...value].map(chordFor) : [parseChord("backspace")];
    const chords = [call.computer.desktop.conventions.selectAll, ...keys];
    const typed = await pressAll(call, { window, chords, element });
    // The value of rich text is spread over its paragraphs.
    outcome = typed === "exact" && multiline ? typed : await readValue();
  }
  if (outcome === "nothing") throw refusal("computer-no-effect");
  return {
    text: outcome === "exact"
      ? "Set."
      : "Sent the value, but the control holds another. Take a snapshot.",
  };
};

export const pressKeys: Tool<"press_keys"> = async (call, args) => {
  const chord = parseChord(args.keys);
  needGrant(call);
  const window = windowById(call, args.window);
  admit(call, window, { kind: "keys", chord });
  const changes = watchWindows(call.computer.desktop, window);
  const chords = Array<Chord>(args.repeat ?? 1).fill(chord);
  const outcome = await pressAll(call, { window, chords, foreground: args.foreground });
  return {
    text: `Pressed.${outcome === "nothing" ? " The field's text did not change." : ""}${changes()}`,
  };
};

/** Changes a field through accessibility. */
async function write(
  call: Call,
  reference: string,
  change: (field: Seen) => Promise<Outcome>,
): Promise<Outcome> {
  let outcome: Outcome = "nothing";
  const read = async () => {
    const field = await seeEnabled(call, reference);
    const act = async () => void (outcome = await change(field));
    return { window: windowOf(call, reference), reach: await reachOfValue(field), act };
  };
  await perform(call, {
    window: windowOf(call, reference),
    steps: [{ action: { kind: "write" }, read }],
  });
  return outcome;
}
