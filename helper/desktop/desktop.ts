/**
 * What pond-computer asks of a desktop. conformance.ts holds both back ends to it. Positions are in
 * the system's own units across all displays, from the top left: pixels on X11, points on macOS.
 */
import type { Point, Rect } from "../geometry.ts";
import type { Bitmap } from "./bitmap.ts";
import type { Chord } from "../keys.ts";

export type SystemName = "darwin" | "linux";

export interface Display {
  bounds: Rect;
  /** Pixels to a unit. */
  scale: number;
}

export interface App {
  /** The bundle id, or the path of the executable or of the script that it runs. */
  id: string;
  name: string;
  /** Bundle ids, program names and window classes. Never a title. None if the app hides them. */
  identities: string[];
  /** What its bundle or desktop entry says that it is for. */
  categories: string[];
}

export interface Window {
  id: number;
  pid: number;
  app: App;
  title: string;
  bounds: Rect;
  /** A menu or the like, which cannot be raised. */
  isPopup: boolean;
  /** A popup that takes input, unlike a tooltip. Many close when their app loses the focus. */
  isMenu: boolean;
  /** It ignores input until a dialog of its own is answered. */
  isBlocked: boolean;
}

/** Any role that Pond treats specially. Others keep the system's own name. */
export type Role =
  | "button"
  | "link"
  | "checkbox"
  | "radio"
  | "tab"
  | "menu"
  | "menuitem"
  | "cell"
  | "row"
  | "textfield"
  | "combobox"
  | "slider"
  | "text"
  | "image"
  | "group"
  | "window"
  | "terminal";

export interface ElementState {
  role: Role | (string & Record<never, never>);
  name: string;
  description: string;
  showing: boolean;
  enabled: boolean;
  focusable: boolean;
  focused: boolean;
  checked: boolean;
  selected: boolean;
  editable: boolean;
  multiline: boolean;
  secure: boolean;
  opensMenu: boolean;
  /** A web engine describes it, and does so a moment after each change. */
  isWeb: boolean;
  /** Whether Return in its window presses it. */
  isDefault: boolean;
  /** False if `press` must not be tried, whatever its role. */
  pressable: boolean;
}

/** A field's text around its caret. The numbers are in the app's own units. */
export interface Caret {
  at: number;
  length: number;
  selected: number;
  /** At least as much as was asked for, if there is that much. */
  before: string;
}

/** What `Desktop.find` can look for. */
export type Sought = "default" | "secure" | "terminal";

/** Each call asks the app anew, and rejects with `computer-unresponsive` if it does not answer. */
export interface Element {
  /** Equal for two objects that stand for one element. */
  readonly key: string;
  /** Null when it is gone. */
  read(): Promise<ElementState | null>;
  value(): Promise<string>;
  /** Null if the app does not say. `count` is in UTF-16 units. */
  caret(count: number): Promise<Caret | null>;
  /** The keys that use it from anywhere in its window. */
  shortcuts(): Promise<Chord[]>;
  /** `menu` is the tree of the popup that shows it, if one does. */
  bounds(menu?: Element): Promise<Rect | null>;
  /** A spreadsheet's cells are slow to find, and may be left out unless they are asked for. */
  children(options?: { withSheets: boolean }): Promise<Element[]>;
  parent(): Promise<Element | null>;
  /** These resolve false if the element cannot do it. True is only the app's word, so read it back. */
  press(): Promise<boolean>;
  focus(): Promise<boolean>;
  moveCaret(to: number): Promise<boolean>;
  setValue(value: string): Promise<boolean>;
  /** At the caret, in place of the selection. */
  insert(text: string): Promise<boolean>;
}

/** Each is a whole sequence that leaves nothing held, but for the parts of a drag. */
export type Input =
  | { kind: "click"; point: Point; button: "left" | "right"; count: number }
  | { kind: "move"; point: Point }
  | { kind: "scroll"; point: Point; down: number; right: number }
  | { kind: "drag"; point: Point; phase: "start" | "move" | "end" }
  /** `following` are the keys that will come next, for a system that must prepare for them. */
  | { kind: "keys"; chord: Chord; following?: string[] };

/** From the user's own keyboard or mouse, never from a program. */
export type UserInput = "escape" | "control-escape" | "key" | "click";

/** Puts back what the user had before a foreground turn. */
export type Restore = (what: { focus: boolean; pointer: boolean }) => Promise<void>;

export interface Desktop {
  readonly system: SystemName;
  readonly conventions: {
    selectAll: Chord;
    /** Whether Alt and a letter presses a control. */
    altIsMnemonic: boolean;
    /** Whether Return presses a button that has the focus, and so not the default one. */
    buttonsTakeReturn: boolean;
    /** Whether `elementsAt` gives only what a click would reach, and nothing that lies under it. */
    hitsAreExact: boolean;
  };
  /** The main one first. */
  displays(): Display[];
  /** Those on the screen, from the front, without the outline. */
  windows(): Window[];
  /** The id of the window that a click there would reach. */
  windowAt(point: Point): number | null;
  /** The id of the window that a key would reach. */
  keyboardWindow(): Promise<number | null>;
  /** The window's own pixels, with none of any window that covers it. */
  capture(window: Window): Promise<Bitmap | null>;

  /** Null for a window that has no accessibility tree. */
  tree(window: Window): Promise<Element | null>;
  /** Every element that a click there may reach, the innermost last. None if it is not known. */
  elementsAt(window: Window, point: Point): Promise<Element[]>;
  focusedElement(window: Window): Promise<Element | null>;
  /** The window's showing elements of that kind. */
  find(window: Window, sought: Sought): Promise<Element[]>;
  /** Whether some app has told the system that a secret is being typed. */
  secureInput(): boolean;

  /** Whether `post` can send this to the window without bringing it to the front. */
  reachesInBackground(window: Window, input: Input): Promise<boolean>;
  post(input: Input, background?: Window): void;
  /** Resolves once the window has handled what was posted, or has had fair time to. */
  settle(window: Window): Promise<void>;
  rememberUser(): Promise<Restore>;
  raise(window: Window): Promise<void>;

  /** What the user has done since the last call. */
  userInput(): UserInput[];
  /** Which stop keys to keep from the app that has the keyboard. */
  takeKeys(keys: { escape: boolean; controlEscape: boolean }): void;
  /** Replaces the outlines. A colour is 0xRRGGBB. */
  outline(outlines: { bounds: Rect; colour: number }[]): void;
  close(): void;
}

export const OUTLINE_WIDTH = 4;

/** The four strips of an outline. */
export function outlineStrips({ x, y, width, height }: Rect): Rect[] {
  return [
    { x, y, width, height: OUTLINE_WIDTH },
    { x, y: y + height - OUTLINE_WIDTH, width, height: OUTLINE_WIDTH },
    { x, y, width: OUTLINE_WIDTH, height },
    { x: x + width - OUTLINE_WIDTH, y, width: OUTLINE_WIDTH, height },
  ];
}
