/** Virtual key codes, from HIToolbox's Events.h and the user's layout. Not yet run on macOS. */
import type { Modifier, NamedKey } from "../../keys.ts";
import { carbon, cf } from "./frameworks.ts";
import { constant, owned } from "./values.ts";

export const KEY_CODES: Record<NamedKey, number> = {
  return: 0x24,
  tab: 0x30,
  space: 0x31,
  backspace: 0x33,
  escape: 0x35,
  menu: 0x6e,
  insert: 0x72,
  delete: 0x75,
  home: 0x73,
  end: 0x77,
  pageup: 0x74,
  pagedown: 0x79,
  left: 0x7b,
  right: 0x7c,
  down: 0x7d,
  up: 0x7e,
  ...{ f1: 0x7a, f2: 0x78, f3: 0x63, f4: 0x76, f5: 0x60, f6: 0x61 },
  ...{ f7: 0x62, f8: 0x64, f9: 0x65, f10: 0x6d, f11: 0x67, f12: 0x6f },
};

/** `CGEventFlags`. */
export const FLAGS: Record<Modifier, bigint> = {
  shift: 0x20000n,
  ctrl: 0x40000n,
  alt: 0x80000n,
  meta: 0x100000n,
};

/** The keys that type characters come before the keypad's. */
const LAST_CHARACTER_KEY = 0x32;
const kUCKeyActionDisplay = 3;
const kUCKeyTranslateNoDeadKeysMask = 1;
/** Carbon's `cmdKey` and `shiftKey`, shifted right by 8 as UCKeyTranslate wants them. */
const COMMAND_STATE = 1;
const SHIFT_STATE = 2;

/**
 * The key that has this character in the layout that shortcuts use. Some layouts, such as
 * "Dvorak – QWERTY ⌘", move their keys while Command is held.
 */
export function keyFor(
  character: string,
  withCommand: boolean,
): { code: number; shifted: boolean } | null {
  using source = owned(carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource());
  const property = constant(carbon.kTISPropertyUnicodeKeyLayoutData);
  const data = source.ref && carbon.TISGetInputSourceProperty(source.ref, property);
  if (!data) return null;
  const [layout, keyboard] = [cf.CFDataGetBytePtr(data), carbon.LMGetKbdType()];
  const [units, length] = [new Uint16Array(4), new BigUint64Array(1)];
  const typed = (code: number, state: number) => {
    const status = carbon.UCKeyTranslate(
      ...[layout, code, kUCKeyActionDisplay, state, keyboard] as const,
      ...[kUCKeyTranslateNoDeadKeysMask, new Uint32Array(1), 4n, length, units] as const,
    );
    return status === 0 ? String.fromCharCode(...units.subarray(0, Number(length[0]))) : "";
  };
  const plain = withCommand ? COMMAND_STATE : 0;
  for (const shifted of [false, true]) {
    for (let code = 0; code <= LAST_CHARACTER_KEY; code++) {
      // What Shift makes of a key says nothing once Command has moved it.
      if (shifted && typed(code, plain) !== typed(code, 0)) continue;
      if (typed(code, shifted ? SHIFT_STATE : plain) === character) return { code, shifted };
    }
  }
  return null;
}
