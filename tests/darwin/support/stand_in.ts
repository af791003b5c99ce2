/**
 * Makes this process look like a Mac to the code that it then imports. No native code runs: each
 * call has its values checked as Deno's FFI would, is recorded, and gets a made-up answer.
 */
import assert from "node:assert/strict";

const [arch] = Deno.args;
const OBJECT_BYTES = 64;
const SCREEN = [0, 0, 1440, 900];

/** What the process declared and did. The checks against Apple's definitions read this. */
export const record = { symbols: {}, messages: {}, methods: [], selectors: [], classes: [] };
export const called = new Set();
/** Every "file:line:column" from which native code was reached. */
export const places = new Set();
/** By the name of a function or selector. They take and give objects in place of pointers. */
export const answers = {};
/** The methods that Pond's own classes have, by selector. */
export const methods = {};

const address = Deno.UnsafePointer.value;
const heap = new Map();

/** A native object. It has real memory, since some are read through their pointer. */
export function object(fields = {}, memory = new Uint8Array(OBJECT_BYTES)) {
  const made = { ...fields, memory, pointer: Deno.UnsafePointer.of(memory) };
  heap.set(address(made.pointer), made);
  return made;
}

export const objectAt = (value) => heap.get(value);
export const addressOf = (made) => address(made.pointer);
export const cString = (text) => object({}, new TextEncoder().encode(`${text}\0`.padEnd(99, "\0")));
export const textOf = (bytes) => new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));

/** An object whose word at `offset` points to `target`. */
export function pointingTo(target, offset = 0) {
  const made = object({ target });
  new DataView(made.memory.buffer).setBigUint64(offset, addressOf(target), true);
  return made;
}

function accept(type, value, where) {
  const fits = (isRight) => assert.ok(isRight, `${where} is no ${JSON.stringify(type)}`);
  if (type === "pointer" || type === "function") {
    if (value === null) return null;
    fits(typeof value === "object" && !ArrayBuffer.isView(value) && heap.has(address(value)));
    return heap.get(address(value));
  }
  if (type.struct) fits(value.byteLength === type.struct.length * 8);
  else if (type === "buffer") fits(value === null || ArrayBuffer.isView(value));
  else if (type === "bool") fits(typeof value === "boolean");
  else if (type.startsWith("f")) fits(Number.isFinite(value));
  else fits(/64|size/.test(type) ? typeof value === "bigint" : Number.isInteger(value));
  return value;
}

/** With no answer, a call succeeds. */
function give(type, answer) {
  if (type === "void") return undefined;
  if (type === "pointer") return answer === null ? null : (answer ?? object()).pointer;
  if (type === "bool") return answer ?? true;
  if (type.struct) {
    return new Uint8Array(Float64Array.from(answer ?? SCREEN.slice(-type.struct.length)).buffer);
  }
  return (/64|size/.test(type) ? BigInt : Number)(answer ?? 0);
}

function accepted(name, { parameters }, values) {
  assert.equal(values.length, parameters.length, `${name} takes ${parameters.length} arguments`);
  for (const [place] of new Error().stack.matchAll(/(?<=file:\/\/)\S+:\d+:\d+/g)) places.add(place);
  return values.map((value, index) => accept(parameters[index], value, `${name}, #${index + 1}`));
}

function bind(library, name, definition) {
  const { parameters, result, type } = definition;
  const id = JSON.stringify([library, name, definition]);
  record.symbols[id] = { library, name, parameters, result };
  if (!type) {
    return (...values) => {
      called.add(id);
      const args = accepted(name, definition, values);
      const answer = give(result, answers[name]?.(...args));
      return definition.nonblocking ? Promise.resolve(answer) : answer;
    };
  }
  called.add(id);
  if (name !== "objc_msgSend_stret" || arch === "x86_64") {
    return pointingTo(object({ name })).pointer;
  }
  assert.ok(definition.optional, `Apple silicon has no ${name}`);
  return null;
}

/** An object's `origin` is a class and the selectors that led from there to it, if that is known. */
function message(entry, definition, values) {
  const [receiver, { name }, ...args] = accepted("a message", definition, values);
  const { parameters, result } = definition;
  const isLarge = arch === "x86_64" && result.struct?.length > 2;
  assert.equal(entry, isLarge ? "objc_msgSend_stret" : "objc_msgSend", name);
  const sent = { origin: receiver?.origin, name, parameters: parameters.slice(2), result };
  record.messages[JSON.stringify(sent)] = sent;
  record.selectors.push(...args.flatMap((value) => value?.isSelector ? [value.name] : []));
  if (!receiver) return give(result, result === "pointer" ? null : 0);
  let answer = answers[name]?.(receiver, ...args);
  if (result === "pointer" && answer !== null) {
    answer ??= object();
    answer.origin ??= receiver.origin && [...receiver.origin, name];
  }
  return give(result, answer);
}

function define(_class, { name }, { definition, run }, types) {
  record.methods.push({ name, types: textOf(types), ...definition });
  methods[name] = (...args) => run(null, null, ...args);
}

Object.assign(answers, {
  objc_getClass(bytes) {
    record.classes.push(textOf(bytes));
    return object({ origin: [textOf(bytes)] });
  },
  sel_registerName: (bytes) => object({ name: textOf(bytes), isSelector: true }),
  class_addMethod: define,
  class_replaceMethod: define,
});

class Callback {
  static threadSafe = (definition, callback) => new Callback(definition, callback);

  constructor(definition, callback) {
    const run = (...args) => {
      assert.equal(args.length, definition.parameters.length);
      const result = callback(...args.map((value) => value?.pointer ?? value));
      return definition.result === "void" ? undefined : accept(definition.result, result, "result");
    };
    this.pointer = object({ definition, run }).pointer;
  }

  close() {}
}

class FunctionPointer {
  constructor(pointer, definition) {
    const { target, run } = heap.get(address(pointer));
    this.call = (...values) =>
      run
        ? run(...accepted("a block", definition, values))
        : message(target.name, definition, values);
  }
}

/** Replaces members of `Deno`, some of which are getters. */
export function pretend(members) {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(Deno, name, { value, configurable: true });
  }
}

Error.stackTraceLimit = 8;
pretend({
  build: { ...Deno.build, os: "darwin", arch, standalone: true },
  UnsafeCallback: Callback,
  UnsafeFnPointer: FunctionPointer,
  dlopen: (library, definitions) => ({
    close() {},
    symbols: Object.fromEntries(
      Object.entries(definitions).map(([key, one]) => [key, bind(library, one.name ?? key, one)]),
    ),
  }),
});
