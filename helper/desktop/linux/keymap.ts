import { refusal } from "../../../lib/features/computer/refusals.ts";
import { cString } from "../../../lib/os/platform/c_string.ts";
import { isNamed, type Modifier, type NamedKey } from "../../keys.ts";
import { viewOf, type X } from "./xlib.ts";

const UNICODE_KEYSYMS = 0x1000000;
const LAST_LATIN_1 = 0xff;

/** Those whose keysym is not their name with a capital. */
const KEYSYM_NAMES: Partial<Record<NamedKey | Modifier, string>> = {
  space: "space",
  backspace: "BackSpace",
  pageup: "Prior",
  pagedown: "Next",
  ctrl: "Control_L",
  alt: "Alt_L",
  shift: "Shift_L",
  meta: "Super_L",
};

/** Finds the key for a character in the first layout, and lends an unused key to one that has none. */
export class Keymap {
  /** Keycodes, the least recently used first. */
  #lent = new Set<number>();

  constructor(private x: X) {}

  named(name: NamedKey | Modifier): number {
    const keysym = KEYSYM_NAMES[name] ?? name[0].toUpperCase() + name.slice(1);
    return this.#find(Number(this.x.lib.XStringToKeysym(cString(keysym)))).code;
  }

  find(key: string): { code: number; shifted: boolean } {
    if (isNamed(key)) return { code: this.named(key), shifted: false };
    const point = key.codePointAt(0)!;
    return this.#find(point <= LAST_LATIN_1 ? point : UNICODE_KEYSYMS + point);
  }

  /** The keycodes that give one of these keysyms. */
  codesOf(...names: string[]): number[] {
    const keysyms = names.map((name) => Number(this.x.lib.XStringToKeysym(cString(name))));
    return [...this.#read()].filter(([, [plain]]) => keysyms.includes(plain)).map(([code]) => code);
  }

  /** Only once the app has read the keys, since it looks them up when it does. */
  restore(): void {
    for (const code of this.#lent) this.#assign(code, 0);
    this.#lent.clear();
  }

  #find(keysym: number): { code: number; shifted: boolean } {
    const keys = [...this.#read()];
    for (const level of [0, 1]) {
      const code = keys.find(([, keysyms]) => keysyms[level] === keysym)?.[0];
      if (code === undefined) continue;
      if (this.#lent.delete(code)) this.#lent.add(code);
      return { code, shifted: level === 1 };
    }
    const code = keys.findLast(([, keysyms]) => keysyms.every((one) => one === 0))?.[0] ??
      [...this.#lent][0];
    if (code === undefined) throw refusal("computer-bad-keys");
    this.#lent.delete(code);
    this.#lent.add(code);
    this.#assign(code, keysym);
    return { code, shifted: false };
  }

  #assign(code: number, keysym: number): void {
    // At both levels, or the server would turn a capital into its pair of cases.
    const keysyms = new BigUint64Array(2).fill(BigInt(keysym));
    this.x.lib.XChangeKeyboardMapping(this.x.display, code, keysyms.length, keysyms, 1);
    this.x.sync();
  }

  /** Anew each time, since the user can change the layout. */
  #read(): Map<number, number[]> {
    const { lib, display } = this.x;
    const [first, last, each] = [0, 0, 0].map(() => new Int32Array(1));
    lib.XDisplayKeycodes(display, first, last);
    const count = last[0] - first[0] + 1;
    const list = lib.XGetKeyboardMapping(display, first[0], count, each);
    const view = viewOf(list, count * each[0] * 8);
    const keys = new Map<number, number[]>();
    for (let index = 0; index < count; index++) {
      const keysyms = [];
      for (let at = 0; at < each[0]; at++) {
        keysyms.push(view.getUint32((index * each[0] + at) * 8, true));
      }
      keys.set(first[0] + index, keysyms);
    }
    lib.XFree(list);
    return keys;
  }
}
