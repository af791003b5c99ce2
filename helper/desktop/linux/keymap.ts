import { refusal } from "../../../lib/features/computer/refusals.ts";
import { cString } from "../../../lib/os/platform/c_string.ts";
import { isNamed, type Modifier, type NamedKey } from "../../keys.ts";
import { viewOf, type X } from "./xlib.ts";

const UNICODE_KEYSYMS = 0x1000000;
const LAST_LATIN_1 = 0xff;
/** The user can change the layout, so it is read again after this long. */
const LAYOUT_AGE_MS = 100;
/** An app looks a key up only when it gets to it, so a lent key stays until it has long been unused. */
const LEND_MS = 5000;
/** A key gives one character alone, and another with Shift. */
const LEVELS = 2;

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
  #layout: { at: number; keys: Map<number, number[]> } | null = null;
  #restoring?: ReturnType<typeof setTimeout>;

  constructor(private x: X) {}

  named(name: NamedKey | Modifier): number {
    const keysym = KEYSYM_NAMES[name] ?? name[0].toUpperCase() + name.slice(1);
    return this.#find(Number(this.x.lib.XStringToKeysym(cString(keysym)))).code;
  }

  /** Every app reads the layout again after a change, so one change also serves the `following` keys. */
  find(key: string, following: string[]): { code: number; shifted: boolean } {
    if (isNamed(key)) return { code: this.named(key), shifted: false };
    return this.#find(keysymOf(key), following.filter((one) => !isNamed(one)).map(keysymOf));
  }

  /** The keycodes that give one of these keysyms. */
  codesOf(...names: string[]): number[] {
    const keysyms = names.map((name) => Number(this.x.lib.XStringToKeysym(cString(name))));
    return [...this.#read()].filter(([, [plain]]) => keysyms.includes(plain)).map(([code]) => code);
  }

  restore(): void {
    clearTimeout(this.#restoring);
    for (const code of this.#lent) this.#assign(code, [0]);
    this.#lent.clear();
    this.x.sync();
  }

  #find(keysym: number, following: number[] = []): { code: number; shifted: boolean } {
    const found = this.#lookUp(keysym) ??
      (this.#lend([keysym, ...following]), this.#lookUp(keysym));
    if (!found) throw refusal("computer-bad-keys");
    if (this.#lent.delete(found.code)) this.#lent.add(found.code);
    clearTimeout(this.#restoring);
    if (this.#lent.size > 0) this.#restoring = setTimeout(() => this.restore(), LEND_MS);
    return found;
  }

  #lookUp(keysym: number): { code: number; shifted: boolean } | undefined {
    for (let level = 0; level < LEVELS; level++) {
      for (const [code, keysyms] of this.#read()) {
        if (keysyms[level] === keysym) return { code, shifted: level === 1 };
      }
    }
  }

  #lend(keysyms: number[]): void {
    const wanted = [...new Set(keysyms)].filter((keysym) => !this.#lookUp(keysym));
    const unused = [...this.#read()].filter(([, all]) => !all.some(Boolean)).map(([code]) => code);
    // Those that were used last are left alone, in case the app has yet to look them up.
    const oldest = [...this.#lent].slice(0, Math.ceil(this.#lent.size / 2));
    for (const code of unused.length > 0 ? unused.reverse() : oldest) {
      if (wanted.length === 0) break;
      this.#lent.delete(code);
      this.#lent.add(code);
      this.#assign(code, wanted.splice(0, LEVELS));
    }
  }

  #assign(code: number, [plain, shifted = plain]: number[]): void {
    // At both levels, or the server would turn a capital into its pair of cases.
    const keysyms = BigUint64Array.of(BigInt(plain), BigInt(shifted));
    this.x.lib.XChangeKeyboardMapping(this.x.display, code, keysyms.length, keysyms, 1);
    this.#layout = null;
  }

  #read(): Map<number, number[]> {
    if (this.#layout && performance.now() - this.#layout.at < LAYOUT_AGE_MS) {
      return this.#layout.keys;
    }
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
    this.#layout = { at: performance.now(), keys };
    return keys;
  }
}

function keysymOf(character: string): number {
  const point = character.codePointAt(0)!;
  return point <= LAST_LATIN_1 ? point : UNICODE_KEYSYMS + point;
}
