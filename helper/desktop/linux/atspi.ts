/** AT-SPI's numbers, from atspi-constants.h, and the calls that every object answers. */
import type { Role } from "../desktop.ts";
import type { Argument, Bus } from "./dbus.ts";

export const ROLE_NUMBERS: Record<string, number[]> & Record<Role, number[]> = {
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
  scrollbar: [48],
  menubar: [34],
  progress: [42, 103],
  document: [82, 92, 93, 94, 95, 96],
};
export const PASSWORD_TEXT = 40;

const ROLES = new Map(
  Object.entries(ROLE_NUMBERS).flatMap(([role, numbers]) => numbers.map((one) => [one, role])),
);
export const roleOf = (number = 0): string => ROLES.get(number) ?? "group";

export const STATES = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  focusable: 11,
  focused: 12,
  multiline: 17,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  isDefault: 39,
  hasPopup: 42,
  readOnly: 43,
};
export type State = keyof typeof STATES;

/** Each has habits of its own. GTK 3 stands for all that use its bridge from their own main loop. */
export type Toolkit = "gtk3" | "gtk4" | "qt" | "gecko" | "chromium" | "other";

export function toolkitOf(name = "", version = ""): Toolkit {
  if (/^(gtk|gail|vcl)$/i.test(name)) {
    return /^gtk$/i.test(name) && parseInt(version) >= 4 ? "gtk4" : "gtk3";
  }
  return (["qt", "gecko", "chromium"] as const).find((one) => one === name.toLowerCase()) ??
    "other";
}

export const isBrowser = (toolkit: Toolkit): boolean =>
  toolkit === "gecko" || toolkit === "chromium";

export type Address = [peer: string, path: string];

export const int = (value: number): Argument => ({ literal: String(Math.floor(value)) });

/** An object on the accessibility bus. Each `name` is an interface of AT-SPI's, a dot and a member. */
export class Remote {
  constructor(readonly bus: Bus, readonly address: Address) {}

  /** All the values of the reply, or null for an error. */
  values<T>(name: string, ...args: Argument[]): Promise<T[] | null> {
    return this.#send(`org.a11y.atspi.${name}`, args);
  }

  async call<T>(name: string, ...args: Argument[]): Promise<T | undefined> {
    return (await this.values<T>(name, ...args))?.[0];
  }

  async does(name: string, ...args: Argument[]): Promise<boolean> {
    return await this.call<boolean>(name, ...args) === true;
  }

  async get<T>(name: string): Promise<T | undefined> {
    return (await this.#property<T>("Get", name))?.[0];
  }

  async set(name: string, value: Argument): Promise<boolean> {
    return await this.#property("Set", name, value) !== null;
  }

  #property<T>(verb: string, name: string, ...rest: Argument[]): Promise<T[] | null> {
    const [face, property] = name.split(".");
    const args = [`org.a11y.atspi.${face}`, property, ...rest];
    return this.#send(`org.freedesktop.DBus.Properties.${verb}`, args);
  }

  #send<T>(method: string, args: Argument[]): Promise<T[] | null> {
    const [peer, path] = this.address;
    return this.bus.call<T[]>({ peer, path }, method, ...args);
  }
}
