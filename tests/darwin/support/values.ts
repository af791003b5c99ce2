/** Strings, numbers and collections for the stand-in, which Foundation and Core Foundation share. */
import { addressOf, answers, cString, object, objectAt, textOf } from "./stand_in.ts";

const TYPES = ["String", "Number", "Boolean", "Array", "AXUIElement", "AXValue", "Other"];

/** The native object for a JavaScript value. */
export function boxed(value) {
  if (value?.pointer) return value;
  const type = value.constructor.name;
  return object({ type, value: type === "Array" ? value.map(boxed) : value });
}

/** Calls a completion handler, as a framework would. */
export function complete(block, ...args) {
  objectAt(new BigUint64Array(block.memory.buffer)[2]).run(block, ...args);
}

/** Hands an object back through a pointer to a pointer. */
export function handBack(out, value) {
  out[0] = value === undefined ? 0n : addressOf(boxed(value));
}

for (const [id, type] of TYPES.entries()) {
  answers[`${type.startsWith("AX") ? "" : "CF"}${type}GetTypeID`] = () => id;
}

Object.assign(answers, {
  CFGetTypeID: ({ type = "Other" }) => TYPES.indexOf(type),
  CFRetain: (value) => value,
  CFHash: addressOf,
  CFEqual: (one, other) => one === other,
  CFStringCreateWithCharacters: (_, units) => boxed(String.fromCharCode(...units)),
  CFStringGetLength: ({ value }) => value.length,
  CFStringGetCharacters: ({ value }, _, units) => units.set([...value].map((c) => c.charCodeAt(0))),
  CFNumberGetValue: ({ value }, _, out) => void (out[0] = value),
  CFBooleanGetValue: ({ value }) => value,
  CFArrayGetCount: ({ value }) => value.length,
  CFArrayGetValueAtIndex: ({ value }, index) => value[index],
  CFDictionaryGetValue: ({ entries }, { name }) => boxed(entries[name]),
  "stringWithUTF8String:": (_, bytes) => boxed(textOf(bytes)),
  "UTF8String": ({ value }) => cString(value ?? "text"),
  "count": ({ value }) => value?.length ?? 1,
  "objectAtIndex:": ({ value }, index) => value?.[index],
});
