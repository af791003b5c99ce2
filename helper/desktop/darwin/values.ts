/** Core Foundation's values in JavaScript. Not yet run on macOS. */
import { cf } from "./frameworks.ts";

type Ref = Deno.PointerValue;

const kCFNumberDoubleType = 13n;
const MAX_STRING_LENGTH = 20_000n;

/** The object that an exported constant points to. */
export const constant = (symbol: Ref): Ref => new Deno.UnsafePointerView(symbol!).getPointer();

/** Releases an object that was created or copied, at the end of a `using` block. */
export function owned(ref: Ref): { ref: Ref } & Disposable {
  return { ref, [Symbol.dispose]: () => ref && cf.CFRelease(ref) };
}

export function utf16(text: string): Uint16Array<ArrayBuffer> {
  return Uint16Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));
}

export function newString(text: string): Ref {
  return cf.CFStringCreateWithCharacters(null, utf16(text), BigInt(text.length));
}

export function newNumber(value: number): Ref {
  return cf.CFNumberCreate(null, kCFNumberDoubleType, Float64Array.of(value));
}

/** Undefined for any other kind of object. */
export function scalarOf(ref: Ref): string | number | boolean | undefined {
  const type = ref && cf.CFGetTypeID(ref);
  if (type === cf.CFBooleanGetTypeID()) return cf.CFBooleanGetValue(ref);
  if (type === cf.CFNumberGetTypeID()) {
    const value = new Float64Array(1);
    cf.CFNumberGetValue(ref, kCFNumberDoubleType, value);
    return value[0];
  }
  if (type !== cf.CFStringGetTypeID()) return undefined;
  const whole = cf.CFStringGetLength(ref);
  const length = whole < MAX_STRING_LENGTH ? whole : MAX_STRING_LENGTH;
  const units = new Uint16Array(Number(length));
  cf.CFStringGetCharacters(ref, BigInt64Array.of(0n, length), units);
  return new TextDecoder("utf-16le").decode(units);
}

/** They live as long as the array does. */
export function itemsOf(array: Ref): Ref[] {
  const length = array ? Number(cf.CFArrayGetCount(array)) : 0;
  return Array.from({ length }, (_, index) => cf.CFArrayGetValueAtIndex(array, BigInt(index)));
}

/** The CGFloats of a struct that a call returned. */
export const floatsOf = (struct: Uint8Array): number[] => [...new Float64Array(struct.buffer)];
