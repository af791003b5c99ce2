/** An AT-SPI object. Role and state numbers are from atspi-constants.h. */
import type { Point, Rect } from "../../geometry.ts";
import type { Element, ElementState, Role } from "../desktop.ts";
import type { Argument, Bus } from "./dbus.ts";

const ROLE_NUMBERS: Record<string, number[]> & Record<Role, number[]> = {
  button: [43, 62, 129],
  link: [88],
  checkbox: [7, 130],
  radio: [44],
  tab: [37],
  menu: [33, 41],
  menuitem: [8, 35, 45],
  cell: [56],
  row: [32, 90, 91],
  textfield: [40, 52, 61, 77, 79],
  combobox: [11],
  slider: [51],
  text: [1, 29, 73, 81, 83, 116],
  image: [26, 27],
  window: [2, 16, 19, 23, 69, 75],
  terminal: [60],
  group: [],
  canvas: [6, 18],
  list: [31, 98],
  table: [55, 65, 66],
  header: [10, 47, 57, 58],
  menubar: [34],
  progress: [42, 103],
  document: [82, 92, 93, 94, 95, 96],
};
const ROLES = new Map(
  Object.entries(ROLE_NUMBERS).flatMap(([role, numbers]) => numbers.map((one) => [one, role])),
);
/** These all but never open a dialog. */
const CHOICES = ["checkbox", "radio"];
const PASSWORD_TEXT = 40;
const LABELLED_BY = 2;
const STATES = {
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  focused: 12,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  isDefault: 39,
};
const PRESS_ACTIONS = ["click", "press", "activate", "jump", "toggle", "check", "uncheck"];
const NO_OBJECT = "/org/a11y/atspi/null";
/** A long list makes its rows on demand, and is not asked for more than this. */
const MAX_MANAGED_CHILDREN = 500;
const MAX_TEXT_LENGTH = 20_000;

export type Address = [peer: string, path: string];

/** How a toolkit's coordinates in one window relate to the screen's pixels. */
export interface Frame {
  /** AT-SPI's coordinate type: 0 for the screen, 1 for the window. */
  type: 0 | 1;
  scale: number;
  origin(): Point;
  /** The state that says an element shows. GTK 4.8 gives the proper one only to windows. */
  showing: "showing" | "visible";
  /**
   * The app's bus name, if it is of GTK 3 or older. That runs an action inside the request, so one
   * that opens a modal dialog leaves the app deaf to all others, and can hang it at the next key.
   */
  blockingPeer?: string;
}

export const SCREEN: Frame = {
  type: 0,
  scale: 1,
  origin: () => ({ x: 0, y: 0 }),
  showing: "showing",
};

const int = (value: number): Argument => ({ literal: String(Math.floor(value)) });

export class AtspiElement implements Element {
  readonly key: string;
  /** It joins one process's tree to another's. */
  #isJoint = false;

  constructor(private bus: Bus, readonly address: Address, private frame: Frame) {
    this.key = address.join("");
  }

  in(frame: Frame): AtspiElement {
    return new AtspiElement(this.bus, this.address, frame);
  }

  async read(): Promise<ElementState | null> {
    const [role, has, name, description] = await Promise.all([
      this.#call<number>("Accessible.GetRole"),
      this.states(),
      this.property<string>("Accessible.Name"),
      this.property<string>("Accessible.Description"),
    ]);
    if (role === undefined || !has || has("defunct")) return null;
    const isUnnamedField = !name && has("editable");
    return {
      role: ROLES.get(role) ?? "group",
      name: isUnnamedField ? await this.#labelledBy() : name ?? "",
      description: description ?? "",
      showing: has("showing"),
      enabled: has("enabled") || has("sensitive"),
      focused: has("focused"),
      checked: has("checked"),
      selected: has("selected"),
      editable: has("editable"),
      secure: role === PASSWORD_TEXT,
      isDefault: has("isDefault"),
      pressable: this.address[0] !== this.frame.blockingPeer || CHOICES.includes(ROLES.get(role)!),
    };
  }

  async isTab(): Promise<boolean> {
    return ROLES.get(await this.#call<number>("Accessible.GetRole") ?? 0) === "tab";
  }

  async states(): Promise<((state: keyof typeof STATES) => boolean) | null> {
    const words = await this.#call<number[]>("Accessible.GetState");
    if (!words) return null;
    return (state) => {
      // What holds a web view's page does not say that it shows, and may have no state at all.
      if (state === "showing" && (this.#isJoint || !words.some(Boolean))) return true;
      const bit = STATES[state === "showing" ? this.frame.showing : state];
      return (words[bit >> 5] >>> (bit & 31) & 1) === 1;
    };
  }

  async value(): Promise<string> {
    const length = await this.property<number>("Text.CharacterCount");
    if (length === undefined) return String(await this.property("Value.CurrentValue") ?? "");
    const end = int(Math.min(length, MAX_TEXT_LENGTH));
    return await this.#call<string>("Text.GetText", int(0), end) ?? "";
  }

  async bounds(): Promise<Rect | null> {
    const extents = await this.#call<number[]>("Component.GetExtents", this.#coordinates);
    if (!extents || extents[2] <= 0 || extents[3] <= 0) return null;
    const [x, y, width, height] = extents.map((length) => length * this.frame.scale);
    const origin = this.frame.origin();
    return { x: origin.x + x, y: origin.y + y, width, height };
  }

  async children(): Promise<AtspiElement[]> {
    const count = await this.property<number>("Accessible.ChildCount") ?? 0;
    if (count <= 0) return [];
    const isLong = count > MAX_MANAGED_CHILDREN && (await this.states())?.("managesDescendants");
    const listed = isLong ? [] : await this.#call<Address[]>("Accessible.GetChildren") ?? [];
    // A child in another process, such as a web view's page, is given only by its index.
    const addresses = listed.length > 0 ? listed : await Promise.all(Array.from(
      { length: Math.min(count, MAX_MANAGED_CHILDREN) },
      (_, index) => this.#call<Address>("Accessible.GetChildAtIndex", int(index)),
    ));
    const children = addresses.flatMap((address) => this.#at(address) ?? []);
    for (const child of children) child.#isJoint = child.address[0] !== this.address[0];
    return children;
  }

  async parent(): Promise<AtspiElement | null> {
    return this.#at(await this.property<Address>("Accessible.Parent"));
  }

  /** The toolkit's own answer: a child or a deeper descendant. */
  async under(point: Point): Promise<AtspiElement | null> {
    const { scale } = this.frame;
    const origin = this.frame.origin();
    const at = [int((point.x - origin.x) / scale), int((point.y - origin.y) / scale)];
    return this.#at(await this.#call("Component.GetAccessibleAtPoint", ...at, this.#coordinates));
  }

  async press(): Promise<boolean> {
    const count = await this.property<number>("Action.NActions") ?? 0;
    for (let index = 0; index < count; index++) {
      const name = await this.#call<string>("Action.GetName", int(index)) ?? "";
      if (PRESS_ACTIONS.includes(name.toLowerCase())) {
        return this.#does("Action.DoAction", int(index));
      }
    }
    return false;
  }

  async focus(): Promise<boolean> {
    // GTK selects a field's text as it takes the focus, and the first key would replace it.
    const caret = await this.property<number>("Text.CaretOffset");
    if ((await this.states())?.("focused")) return true;
    if (!await this.#does("Component.GrabFocus")) return false;
    if (caret !== undefined) await this.#call("Text.SetCaretOffset", int(caret));
    return true;
  }

  async setValue(value: string): Promise<boolean> {
    if ((await this.states())?.("editable")) {
      if (!await this.#does("EditableText.SetTextContents", value)) return false;
      await this.#call("Text.SetCaretOffset", int([...value].length));
      return true;
    }
    const number = value.trim() === "" ? NaN : Number(value);
    if (!Number.isFinite(number) || await this.property("Value.CurrentValue") === undefined) {
      return false;
    }
    const names = ["org.a11y.atspi.Value", "CurrentValue"];
    const set = "org.freedesktop.DBus.Properties.Set";
    return await this.bus.call(this.#object, set, ...names, { literal: `<double ${number}>` }) !==
      null;
  }

  async insert(text: string): Promise<boolean> {
    const before = await this.property<number>("Text.CharacterCount");
    if (before === undefined || !(await this.states())?.("editable")) return false;
    const hasSelection = await this.#call<number>("Text.GetNSelections");
    const selection = hasSelection
      ? await this.bus.call<number[]>(this.#object, "org.a11y.atspi.Text.GetSelection", int(0))
      : null;
    if (selection && !await this.#does("EditableText.DeleteText", ...selection.map(int))) {
      return false;
    }
    const at = selection?.[0] ?? await this.property<number>("Text.CaretOffset") ?? before;
    const bytes = new TextEncoder().encode(text).length;
    if (!await this.#does("EditableText.InsertText", int(at), text, int(bytes))) return false;
    await this.#call("Text.SetCaretOffset", int(at + [...text].length));
    return true;
  }

  /** `name` is an interface of AT-SPI's, a dot and the property. */
  async property<T>(name: string): Promise<T | undefined> {
    const [face, property] = name.split(".");
    const get = "org.freedesktop.DBus.Properties.Get";
    return (await this.bus.call<[T]>(this.#object, get, `org.a11y.atspi.${face}`, property))?.[0];
  }

  async #labelledBy(): Promise<string> {
    const relations = await this.#call<[number, Address[]][]>("Accessible.GetRelationSet");
    const label = this.#at(relations?.find(([type]) => type === LABELLED_BY)?.[1][0]);
    return await label?.property<string>("Accessible.Name") ?? "";
  }

  get #object(): { peer: string; path: string } {
    return { peer: this.address[0], path: this.address[1] };
  }

  get #coordinates(): Argument {
    return { literal: `uint32 ${this.frame.type}` };
  }

  #at(address: Address | undefined): AtspiElement | null {
    const exists = address && address[0] && address[1] !== NO_OBJECT;
    return exists ? new AtspiElement(this.bus, address, this.frame) : null;
  }

  async #call<T>(method: string, ...args: Argument[]): Promise<T | undefined> {
    return (await this.bus.call<[T]>(this.#object, `org.a11y.atspi.${method}`, ...args))?.[0];
  }

  async #does(method: string, ...args: Argument[]): Promise<boolean> {
    return await this.#call<boolean>(method, ...args) === true;
  }
}
