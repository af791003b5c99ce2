/** An AXUIElement. Names are from AXAttributeConstants.h and AXRoleConstants.h. Not yet run on macOS. */
import { refusal } from "../../../lib/features/computer/refusals.ts";
import type { Point, Rect } from "../../geometry.ts";
import { type Chord, chordIfKnown } from "../../keys.ts";
import { isTerminalClass } from "../web.ts";
import type { Caret, Element, ElementState, Role } from "../desktop.ts";
import { ax, cf } from "./frameworks.ts";
import { constant, itemsOf, newNumber, newString, owned, scalarOf } from "./values.ts";

type Ref = Deno.PointerValue;

const kAXErrorCannotComplete = -25204;
const kAXValueTypeCGPoint = 1;
const kAXValueTypeCGSize = 2;
const kAXValueTypeCFRange = 4;
/** The bits of AXMenuItemCmdModifiers. Command is held unless its bit is set. */
const MENU_MODIFIERS = { shift: 1, alt: 2, ctrl: 4, noCommand: 8 };
const OPEN_MENUS = ["AXMenuButton", "AXPopUpButton"];
const MAX_INTERNED = 50_000;

const ROLE_NAMES: Record<string, string> & Record<Role, string> = {
  button: "AXButton AXMenuButton AXDisclosureTriangle",
  link: "AXLink",
  checkbox: "AXCheckBox",
  radio: "AXRadioButton",
  tab: "",
  menu: "AXMenu AXMenuBarItem",
  menuitem: "AXMenuItem",
  cell: "AXCell",
  row: "AXRow",
  textfield: "AXTextField AXTextArea AXSecureTextField",
  combobox: "AXComboBox AXPopUpButton",
  slider: "AXSlider AXIncrementor",
  text: "AXStaticText AXHeading",
  image: "AXImage",
  window: "AXWindow AXSheet AXDrawer AXApplication",
  terminal: "",
  group: "",
  list: "AXList",
  table: "AXTable AXOutline",
  scrollbar: "AXScrollBar",
  menubar: "AXMenuBar",
  progress: "AXProgressIndicator",
  document: "AXWebArea",
};
const ROLES = new Map(
  Object.entries(ROLE_NAMES).flatMap(([role, names]) => names.split(" ").map((one) => [one, role])),
);
const READ = ["Role", "Subrole", "Title", "Description", "Enabled", "Focused", "Selected", "Size"];

const releases = new FinalizationRegistry<Ref>((ref) => cf.CFRelease(ref));
const names = new Map<string, Ref>();
/** By hash. Each copy of an element is a new object, and only CFEqual tells that two are one. */
const interned = new Map<bigint, AxElement[]>();
let nextKey = 0;

function nameOf(name: string): Ref {
  if (!names.has(name)) names.set(name, newString(`AX${name}`));
  return names.get(name)!;
}

export class AxElement implements Element {
  readonly key = String(nextKey++);
  /** Shown among a window's children, though the system keeps them elsewhere. */
  extraChildren: () => Promise<AxElement[]> = () => Promise.resolve([]);

  private constructor(private ref: Ref) {
    releases.register(this, cf.CFRetain(ref));
  }

  static of(ref: Ref): AxElement {
    if (interned.size > MAX_INTERNED) interned.clear();
    const hash = cf.CFHash(ref);
    const alike = interned.get(hash) ?? [];
    const known = alike.find((one) => cf.CFEqual(one.ref, ref));
    if (known) return known;
    const element = new AxElement(ref);
    interned.set(hash, [...alike, element]);
    return element;
  }

  static app(pid: number): AxElement {
    using app = owned(ax.AXUIElementCreateApplication(pid));
    return AxElement.of(app.ref);
  }

  get pid(): number {
    const pid = new Int32Array(1);
    return ax.AXUIElementGetPid(this.ref, pid) === 0 ? pid[0] : -1;
  }

  async read(): Promise<ElementState | null> {
    const [kind, subrole, title, description, enabled, focused, selected, size] = await Promise.all(
      READ.map((name) => this.get(name)),
    );
    if (typeof kind !== "string") return null;
    const role = ROLES.get(kind) ?? "group";
    const isField = role === "textfield" || kind === "AXComboBox";
    const isChoice = role === "checkbox" || role === "radio";
    const value = role === "text" || isChoice ? await this.get("Value") : undefined;
    const label = isField && !title && await (await this.element("TitleUIElement"))?.value();
    const top = role === "button" ? await this.element("TopLevelUIElement") : null;
    // Only the objects of WebKit, Chromium and Gecko have this attribute.
    const [classes, focusable] = await Promise.all([
      this.get("DOMClassList"),
      this.#isSettable("Focused"),
    ]);
    const isWeb = Array.isArray(classes);
    const text = (found: unknown) => typeof found === "string" ? found : "";
    return {
      role: isWeb && isTerminalClass(classes) ? "terminal" : role,
      name: text(title) || text(value) || text(label),
      description: text(description),
      showing: !Array.isArray(size) || size[0] * size[1] > 0,
      enabled: enabled !== false,
      focusable,
      focused: focused === true,
      checked: isChoice && Boolean(value),
      selected: selected === true,
      editable: isField && await this.#isSettable("Value"),
      multiline: kind === "AXTextArea",
      opensMenu: OPEN_MENUS.includes(kind),
      isWeb,
      secure: [kind, subrole].includes("AXSecureTextField"),
      pressable: true,
      isDefault: (await top?.element("DefaultButton"))?.key === this.key,
    };
  }

  async value(): Promise<string> {
    const value = await this.get("Value");
    return typeof value === "object" ? "" : String(value ?? "");
  }

  async caret(count: number): Promise<Caret | null> {
    const [range, length] = await Promise.all([
      this.get("SelectedTextRange"),
      this.get("NumberOfCharacters"),
    ]);
    if (!Array.isArray(range) || typeof length !== "number") return null;
    const [at, selected] = range;
    const start = Math.max(0, at - count);
    using part = owned(newRange(start, at - start));
    const before = at === start
      ? ""
      : await this.#copy((out) =>
        ax.AXUIElementCopyParameterizedAttributeValue(
          this.ref,
          nameOf("StringForRange"),
          part.ref,
          out,
        )
      );
    return typeof before === "string" ? { at, length, selected, before } : null;
  }

  async shortcuts(): Promise<Chord[]> {
    const [character, bits] = await Promise.all([
      this.get("MenuItemCmdChar"),
      this.get("MenuItemCmdModifiers"),
    ]);
    if (typeof character !== "string" || typeof bits !== "number") return [];
    const held = (["shift", "alt", "ctrl"] as const).filter((name) => bits & MENU_MODIFIERS[name]);
    const key = /^[\b\x7f⌫]$/.test(character) ? "backspace" : character;
    const chord = chordIfKnown(
      [...held, ...bits & MENU_MODIFIERS.noCommand ? [] : ["meta"], key].join("+"),
    );
    return chord ? [chord] : [];
  }

  async bounds(): Promise<Rect | null> {
    const [at, size] = await Promise.all([this.get("Position"), this.get("Size")]);
    if (!Array.isArray(at) || !Array.isArray(size) || !(size[0] * size[1] > 0)) return null;
    return { x: at[0], y: at[1], width: size[0], height: size[1] };
  }

  async children(): Promise<AxElement[]> {
    return [...await this.elements("Children"), ...await this.extraChildren()];
  }

  parent(): Promise<AxElement | null> {
    return this.element("Parent");
  }

  press(): Promise<boolean> {
    return this.perform("Press");
  }

  focus(): Promise<boolean> {
    return this.set("Focused", true);
  }

  async moveCaret(to: number): Promise<boolean> {
    using range = owned(newRange(to, 0));
    return await ax.AXUIElementSetAttributeValue(
      this.ref,
      nameOf("SelectedTextRange"),
      range.ref,
    ) === 0;
  }

  /** A page's scripts may not hear of text that is set, so its fields get keys. */
  async setValue(value: string): Promise<boolean> {
    if (typeof await this.get("Value") !== "number") {
      return !Array.isArray(await this.get("DOMClassList")) && this.set("Value", value);
    }
    return value.trim() !== "" && Number.isFinite(Number(value)) &&
      this.set("Value", Number(value));
  }

  insert(text: string): Promise<boolean> {
    return this.set("SelectedText", text);
  }

  /** For an app: its innermost element there, whatever other apps have in front. */
  async at({ x, y }: Point): Promise<AxElement | null> {
    const found = await this.#copy((out) =>
      ax.AXUIElementCopyElementAtPosition(this.ref, x, y, out)
    );
    return found instanceof AxElement ? found : null;
  }

  /** An attribute, named without its "AX". Undefined if the element has none. */
  get(name: string): Promise<unknown> {
    return this.#copy((out) => ax.AXUIElementCopyAttributeValue(this.ref, nameOf(name), out));
  }

  async element(name: string): Promise<AxElement | null> {
    return (await this.elements(name))[0] ?? null;
  }

  async elements(name: string): Promise<AxElement[]> {
    return [await this.get(name)].flat().filter((one) => one instanceof AxElement);
  }

  async set(name: string, value: string | number | true): Promise<boolean> {
    using object = owned(
      value === true
        ? cf.CFRetain(constant(cf.kCFBooleanTrue))
        : typeof value === "string"
        ? newString(value)
        : newNumber(value),
    );
    return await ax.AXUIElementSetAttributeValue(this.ref, nameOf(name), object.ref) === 0;
  }

  /** An action that opens a menu or a modal dialog is done, though it does not return in time. */
  async perform(action: string): Promise<boolean> {
    const status = await ax.AXUIElementPerformAction(this.ref, nameOf(action));
    return status === 0 || status === kAXErrorCannotComplete;
  }

  async #isSettable(name: string): Promise<boolean> {
    const settable = new Uint8Array(1);
    await ax.AXUIElementIsAttributeSettable(this.ref, nameOf(name), settable);
    return settable[0] !== 0;
  }

  async #copy(call: (out: BigUint64Array<ArrayBuffer>) => Promise<number>): Promise<unknown> {
    const out = new BigUint64Array(1);
    if (await call(out) === kAXErrorCannotComplete) throw refusal("computer-unresponsive");
    using value = owned(Deno.UnsafePointer.create(out[0]));
    return convert(value.ref);
  }
}

function newRange(location: number, length: number): Ref {
  return ax.AXValueCreate(kAXValueTypeCFRange, BigInt64Array.of(BigInt(location), BigInt(length)));
}

/** A point, a size or a range becomes a pair of numbers. */
function convert(ref: Ref): unknown {
  const type = ref && cf.CFGetTypeID(ref);
  if (type === cf.CFArrayGetTypeID()) return itemsOf(ref).map(convert);
  if (type === ax.AXUIElementGetTypeID()) return AxElement.of(ref);
  if (type !== ax.AXValueGetTypeID()) return scalarOf(ref);
  const [kind, pair] = [ax.AXValueGetType(ref), new Float64Array(2)];
  if (kind === kAXValueTypeCFRange) {
    const range = new BigInt64Array(2);
    return ax.AXValueGetValue(ref, kind, range) ? [...range].map(Number) : undefined;
  }
  const isPair = kind === kAXValueTypeCGPoint || kind === kAXValueTypeCGSize;
  return isPair && ax.AXValueGetValue(ref, kind, pair) ? [...pair] : undefined;
}
