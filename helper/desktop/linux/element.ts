/** An AT-SPI object, with each toolkit's habits evened out. */
import { isRefusal } from "../../../lib/features/computer/refusals.ts";
import { centre, contains, type Point, type Rect } from "../../geometry.ts";
import { type Chord, chordIfKnown } from "../../keys.ts";
import type { Caret, Element, ElementState } from "../desktop.ts";
import { isTerminalClass } from "../web.ts";
import {
  type Address,
  int,
  isBrowser,
  PASSWORD_TEXT,
  Remote,
  roleOf,
  type State,
  STATES,
  type Toolkit,
} from "./atspi.ts";
import { cellsIn } from "./cells.ts";
import type { Argument } from "./dbus.ts";
import { caretOf, CHILD_MARK, insert, replace, textOf } from "./text.ts";

const LABELLED_BY = 2;
const PRESS_ACTIONS = [
  "click",
  "press",
  "activate",
  "jump",
  "toggle",
  "check",
  "uncheck",
  "select",
  "open",
];
/** GTK 3 and Qt answer a press only when any dialog that it opens has closed. GTK 4 drops a quick second one. */
const BAD_AT_PRESSES: Toolkit[] = ["gtk3", "gtk4", "qt"];
/** These change at once, and all but never open a dialog. */
const CHOICES = ["checkbox", "radio"];
/** GTK 4 gives a widget that has no name that of its class. */
const CLASS_NAME = /^(Gtk|Adw)[A-Z]\w+$/;
/** GTK 4 does not say that a plain entry hides its text, so its name must tell. */
const SECRET_NAME =
  /pass(word|phrase|code|wort)|\bpin\b|secret|kennwort|mot de passe|contraseña|senha|wachtwoord|lösenord|hasło|parola|пароль|パスワード|密码|密碼|비밀번호/i;
const NO_OBJECT = "/org/a11y/atspi/null";
/** A long list makes its rows on demand, and is not asked for more than this. */
const MAX_MANAGED_CHILDREN = 500;
/** A table with more is a spreadsheet, whose cells are many and are not controls. */
const MAX_TABLE_CHILDREN = 100_000_000;
/** Its column headers are among its first children, and are under no point. */
const MAX_HEADERS = 30;
const COLUMN_HEADERS = [10, 57];
const MAX_TEXT_LENGTH = 20_000;
const MAX_LABEL_LENGTH = 300;
const MAX_MATCHES = 2000;
const MATCH = { all: 1, any: 2, inTreeOrder: 1 };

/** The toolkit of one window, and how its coordinates there relate to the screen's pixels. */
export interface Frame {
  toolkit: Toolkit;
  /** The app's bus name. An object with another is part of a web view's page. */
  peer: string;
  scale: number;
  origin(): Point;
}

export class AtspiElement implements Element {
  readonly key: string;
  /** It joins one process's tree to another's. */
  #isJoint = false;

  constructor(readonly remote: Remote, readonly frame: Frame) {
    this.key = remote.address.join("");
  }

  in(frame: Partial<Frame>): AtspiElement {
    return new AtspiElement(this.remote, { ...this.frame, ...frame });
  }

  get isWeb(): boolean {
    return isBrowser(this.frame.toolkit) || this.remote.address[0] !== this.frame.peer;
  }

  async read(): Promise<ElementState | null> {
    const { remote, isWeb, frame: { toolkit } } = this;
    const [number, has, ownName = "", description = "", isDrawn] = await Promise.all([
      remote.call<number>("Accessible.GetRole"),
      this.states(),
      remote.get<string>("Accessible.Name"),
      remote.get<string>("Accessible.Description"),
      toolkit !== "gtk4" || this.#isDrawn(),
    ]);
    if (number === undefined || !has || has("defunct")) return null;
    const editable = has("editable") && !has("readOnly");
    let role = roleOf(number);
    // A word processor's paragraph is one.
    if (editable && !isWeb && role === "text") role = "textfield";
    let name = toolkit === "gtk4" && CLASS_NAME.test(ownName) ? "" : ownName;
    if (editable) name ||= await this.#labelledBy();
    else if (!name && isWeb && toolkit !== "chromium") {
      // Only Chromium makes an object of each piece of a page's text.
      name = (await textOf(remote, MAX_LABEL_LENGTH) ?? "").replaceAll(CHILD_MARK, " ").trim();
      if (name && role === "group") role = "text";
    }
    const hints = editable && (isWeb || toolkit === "gtk4") ? await this.attributes() : {};
    const isNamedSecret = toolkit === "gtk4" && editable && !has("multiline") &&
      SECRET_NAME.test(`${name} ${hints["placeholder-text"]}`);
    return {
      role: isTerminalClass(hints.class?.split(" ") ?? []) ? "terminal" : role,
      name,
      description,
      showing: has("showing") && isDrawn,
      enabled: has("enabled") || has("sensitive"),
      focusable: has("focusable"),
      focused: has("focused"),
      checked: has("checked"),
      selected: has("selected"),
      editable,
      multiline: has("multiline"),
      secure: number === PASSWORD_TEXT || isNamedSecret,
      opensMenu: has("hasPopup"),
      isWeb,
      isDefault: has("isDefault"),
      pressable: isWeb || !BAD_AT_PRESSES.includes(toolkit) || CHOICES.includes(role),
    };
  }

  async role(): Promise<string> {
    return roleOf(await this.remote.call<number>("Accessible.GetRole"));
  }

  async attributes(): Promise<Record<string, string | undefined>> {
    return Object.fromEntries(await this.remote.call<string[][]>("Accessible.GetAttributes") ?? []);
  }

  async states(): Promise<((state: State) => boolean) | null> {
    const words = await this.remote.call<number[]>("Accessible.GetState");
    if (!words) return null;
    return (state) => {
      // What holds a web view's page does not say that it shows, and may have no state at all.
      if (state === "showing" && (this.#isJoint || !words.some(Boolean))) return true;
      // GTK 4.8 says "showing" only of some windows.
      const bit = STATES[state === "showing" && this.frame.toolkit === "gtk4" ? "visible" : state];
      return (words[bit >> 5] >>> (bit & 31) & 1) === 1;
    };
  }

  async value(): Promise<string> {
    const text = await textOf(this.remote, MAX_TEXT_LENGTH);
    // An empty cell or number field gives 0 as its number.
    if (text || (text === "" && (await this.states())?.("editable"))) {
      return text.replaceAll(CHILD_MARK, "");
    }
    return String(await this.remote.get("Value.CurrentValue") ?? "");
  }

  /** A page's rich text keeps each paragraph in a child, and the caret is in one of them. */
  async caret(count: number): Promise<Caret | null> {
    const own = await caretOf(this.remote, count);
    const children = own && this.isWeb ? await this.children() : [];
    for (const child of children.reverse()) {
      const isText = await child.role() === "text" && this.frame.toolkit === "chromium";
      const isLeaf = isText && await child.remote.get<string>("Accessible.Name");
      if (!isLeaf && (await child.remote.get<number>("Text.CaretOffset") ?? -1) >= 0) {
        return child.caret(count);
      }
    }
    return own;
  }

  /** They come as in "<Alt>f;<Primary>d" or "Ctrl+D". */
  async shortcuts(): Promise<Chord[]> {
    const all = await this.remote.call<string>("Action.GetKeyBinding", int(0)) ?? "";
    return all.replaceAll("<Primary>", "<ctrl>").replace(/<(\w+)>/g, "$1+").split(";")
      .flatMap((text) => chordIfKnown(text) ?? []);
  }

  async bounds(menu?: Element): Promise<Rect | null> {
    const frame = menu instanceof AtspiElement ? menu.frame : this.frame;
    const extents = await this.#extents();
    if (!extents || extents[2] <= 0 || extents[3] <= 0) return null;
    const [x, y, width, height] = extents.map((length) => length * frame.scale);
    const origin = frame.origin();
    return { x: origin.x + x, y: origin.y + y, width, height };
  }

  /** Null if it has no place of its own. GTK 4's bounds leave out the padding, which takes clicks too. */
  async holds(point: Point): Promise<boolean | null> {
    if (this.frame.toolkit === "gtk4") {
      return await this.remote.call<boolean>("Component.Contains", ...this.#place(point)) ?? null;
    }
    const bounds = await this.bounds();
    return bounds && contains(bounds, point);
  }

  async children({ withSheets = false } = {}): Promise<AtspiElement[]> {
    const { remote } = this;
    const count = await remote.get<number>("Accessible.ChildCount") ?? 0;
    if (count <= 0) return [];
    const isLong = count > MAX_MANAGED_CHILDREN && (await this.states())?.("managesDescendants");
    if (isLong && count > MAX_TABLE_CHILDREN) return withSheets ? this.#filledCells() : [];
    const cells = isLong ? await this.#cells() : [];
    if (cells.length > 0) return cells;
    const listed = isLong ? [] : await remote.call<Address[]>("Accessible.GetChildren") ?? [];
    // A child in another process, such as a web view's page, is given only by its index.
    const addresses = listed.length > 0
      ? listed
      : await this.#first(Math.min(count, MAX_MANAGED_CHILDREN));
    const children = addresses.flatMap((address) => this.#at(address) ?? []);
    for (const child of children) child.#isJoint = child.remote.address[0] !== remote.address[0];
    return children;
  }

  async parent(): Promise<AtspiElement | null> {
    return this.#at(await this.remote.get<Address>("Accessible.Parent"));
  }

  /** The toolkit's own answer: a child or a deeper descendant, or from Chromium any object at all. */
  async under(point: Point): Promise<AtspiElement | null> {
    return this.#at(
      await this.remote.call("Component.GetAccessibleAtPoint", ...this.#place(point)),
    );
  }

  /** The descendants with all these states and any of these roles. A browser looks for them itself. */
  async matches(
    states: State[],
    roles: number[] = [],
    limit = MAX_MATCHES,
  ): Promise<AtspiElement[]> {
    const set = (bits: number[], length: number) =>
      Array.from(
        { length },
        (_, word) => bits.reduce((all, bit) => bit >> 5 === word ? all | 1 << bit : all, 0),
      );
    const byState = `[${set(states.map((state) => STATES[state]), 2)}],${MATCH.all}`;
    const byRole = `[${set(roles, 5)}],${roles.length > 0 ? MATCH.any : MATCH.all}`;
    const found = await this.remote.call<Address[]>(
      "Collection.GetMatches",
      { literal: `(${byState},@a{ss} {},${MATCH.all},${byRole},@as [],${MATCH.all},false)` },
      { literal: `uint32 ${MATCH.inTreeOrder}` },
      int(limit),
      { literal: "true" },
    );
    return found?.flatMap((address) => this.#at(address) ?? []) ?? [];
  }

  async press(): Promise<boolean> {
    const count = await this.remote.get<number>("Action.NActions") ?? 0;
    for (let index = 0; index < count; index++) {
      const name = await this.remote.call<string>("Action.GetName", int(index)) ?? "";
      if (!PRESS_ACTIONS.includes(name.toLowerCase())) continue;
      // An app that has gone quiet since the last call is busy with this one.
      return this.remote.does("Action.DoAction", int(index))
        .catch((error) => isRefusal(error, "computer-unresponsive") || Promise.reject(error));
    }
    return false;
  }

  async focus(): Promise<boolean> {
    // GTK selects a field's text as it takes the focus, and the first key would replace it.
    const caret = this.isWeb ? undefined : await this.remote.get<number>("Text.CaretOffset");
    if ((await this.states())?.("focused")) return true;
    if (!await this.remote.does("Component.GrabFocus")) return false;
    if (caret !== undefined) await this.moveCaret(caret);
    return true;
  }

  moveCaret(to: number): Promise<boolean> {
    return this.remote.does("Text.SetCaretOffset", int(to));
  }

  async setValue(value: string): Promise<boolean> {
    if ((await this.states())?.("editable")) {
      return await this.#takesText() && replace(this.remote, value);
    }
    const number = value.trim() === "" ? NaN : Number(value);
    return Number.isFinite(number) && await this.remote.get("Value.CurrentValue") !== undefined &&
      this.remote.set("Value.CurrentValue", { literal: `<double ${number}>` });
  }

  async insert(text: string): Promise<boolean> {
    return await this.#takesText() && insert(this.remote, text, this.frame.toolkit);
  }

  #first(length: number): Promise<(Address | undefined)[]> {
    return Promise.all(Array.from(
      { length },
      (_, index) => this.remote.call<Address>("Accessible.GetChildAtIndex", int(index)),
    ));
  }

  /** What shows of a long table, wherever it is scrolled to. None if the toolkit cannot say. */
  async #cells(): Promise<AtspiElement[]> {
    const area = !this.isWeb && this.frame.toolkit !== "gtk4" && await this.bounds();
    const cells = !area ? [] : await cellsIn(area, async (point) => {
      const cell = await this.under(point);
      return cell?.key === this.key ? null : cell;
    });
    if (cells.length === 0) return [];
    const first = (await this.#first(MAX_HEADERS)).flatMap((address) => this.#at(address) ?? []);
    const roles = await Promise.all(
      first.map(({ remote }) => remote.call<number>("Accessible.GetRole")),
    );
    const all = [...first.filter((_, index) => COLUMN_HEADERS.includes(roles[index]!)), ...cells];
    return [...new Map(all.map((child) => [child.key, child])).values()];
  }

  async #filledCells(): Promise<AtspiElement[]> {
    const cells = await this.#cells();
    const lengths = await Promise.all(cells.map(({ remote }) => remote.get("Text.CharacterCount")));
    return cells.filter((_, index) => lengths[index] !== 0);
  }

  /** Firefox agrees to any change and makes none. Qt would change a field that the user cannot. */
  async #takesText(): Promise<boolean> {
    const has = this.isWeb ? null : await this.states();
    return has !== null && has("editable") && !has("readOnly");
  }

  /** GTK 4 calls the pages of a stack visible, though only one of them holds any point. */
  async #isDrawn(): Promise<boolean> {
    const extents = await this.#extents();
    if (!extents) return true;
    const [x, y, width, height] = extents;
    const middle = centre({ x, y, width, height });
    return this.remote.does("Component.Contains", int(middle.x), int(middle.y), this.#coordinates);
  }

  async #labelledBy(): Promise<string> {
    const relations = await this.remote.call<[number, Address[]][]>("Accessible.GetRelationSet");
    const label = this.#at(relations?.find(([type]) => type === LABELLED_BY)?.[1][0]);
    return await label?.remote.get<string>("Accessible.Name") ?? "";
  }

  #extents(): Promise<number[] | undefined> {
    return this.remote.call("Component.GetExtents", this.#coordinates);
  }

  #place(point: Point): Argument[] {
    const { scale } = this.frame;
    const { x, y } = this.frame.origin();
    return [int((point.x - x) / scale), int((point.y - y) / scale), this.#coordinates];
  }

  /** 0 is from the screen's corner. GTK 4 does not know where its windows are, and takes 1. */
  get #coordinates(): Argument {
    return { literal: `uint32 ${Number(this.frame.toolkit === "gtk4")}` };
  }

  #at(address: Address | undefined): AtspiElement | null {
    const exists = address && address[0] && address[1] !== NO_OBJECT;
    return exists ? new AtspiElement(new Remote(this.remote.bus, address), this.frame) : null;
  }
}
