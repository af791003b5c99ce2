/** Just enough of the Objective-C runtime. Not yet run on macOS. */
import { cString, readCString } from "../../platform/c_string.ts";
import { LIBC_PATH } from "../../platform/libc_path.ts";

export type Id = Deno.PointerValue;

/** An object or selector, an NSInteger or NSUInteger, an int, a BOOL, a C string, or an NSSize. */
type Argument =
  | Id
  | bigint
  | number
  | boolean
  | Uint8Array<ArrayBuffer>
  | Float64Array<ArrayBuffer>;

const SIZE = { struct: ["f64", "f64"] } as const;
const RECT = { struct: ["f64", "f64", "f64", "f64"] } as const;
const BLOCK_IS_GLOBAL = 1n << 28n;
const BLOCK_BYTES = 32n;
const BLOCK_INVOKE_OFFSET = 16;

const runtime = Deno.dlopen("/usr/lib/libobjc.A.dylib", {
  objc_getClass: { parameters: ["buffer"], result: "pointer" },
  sel_registerName: { parameters: ["buffer"], result: "pointer" },
  objc_allocateClassPair: { parameters: ["pointer", "buffer", "usize"], result: "pointer" },
  objc_registerClassPair: { parameters: ["pointer"], result: "void" },
  class_addMethod: { parameters: ["pointer", "pointer", "function", "buffer"], result: "bool" },
  class_replaceMethod: {
    parameters: ["pointer", "pointer", "function", "buffer"],
    result: "pointer",
  },
  objc_autoreleasePoolPush: { parameters: [], result: "pointer" },
  objc_autoreleasePoolPop: { parameters: ["pointer"], result: "void" },
  objc_msgSend: { type: "pointer" },
  // Only Intel has it, and there it sends every message that returns a large struct.
  objc_msgSend_stret: { type: "pointer", optional: true },
}).symbols;

const system = Deno.dlopen(LIBC_PATH, {
  _NSConcreteGlobalBlock: { type: "pointer" },
  getpid: { type: "pointer" },
  calloc: { parameters: ["usize", "usize"], result: "pointer" },
}).symbols;

export function frameworkPath(name: string): string {
  return `/System/Library/Frameworks/${name}.framework/${name}`;
}

export function loadFramework(name: string): void {
  Deno.dlopen(frameworkPath(name), {});
}

export const classNamed = (name: string): Id => runtime.objc_getClass(cString(name));
export const selector = (name: string): Id => runtime.sel_registerName(cString(name));

/** Sends a message that returns an object or nothing. */
export function send(target: Id, name: string, ...args: Argument[]): Id {
  return dispatch(runtime.objc_msgSend, "pointer", target, name, args) as Id;
}

export function sendForInteger(target: Id, name: string, ...args: Argument[]): number {
  return Number(dispatch(runtime.objc_msgSend, "i64", target, name, args));
}

/** For a pid or a window's id. The rest of the register that holds one is undefined. */
export function sendForInt32(target: Id, name: string): number {
  return dispatch(runtime.objc_msgSend, "i32", target, name, []) as number;
}

export function sendForBoolean(target: Id, name: string, ...args: Argument[]): boolean {
  return dispatch(runtime.objc_msgSend, "u8", target, name, args) !== 0;
}

/** Returns x, y, width and height. */
export function sendForRect(target: Id, name: string): Float64Array {
  const entry = runtime.objc_msgSend_stret ?? runtime.objc_msgSend;
  return new Float64Array((dispatch(entry, RECT, target, name, []) as Uint8Array).buffer);
}

const signatures = new Map<string, (...args: unknown[]) => unknown>();

/** objc_msgSend is not variadic on Apple silicon: it must be called with the method's own types. */
function dispatch(
  entry: Deno.PointerValue,
  result: Deno.NativeResultType,
  target: Id,
  name: string,
  args: Argument[],
): unknown {
  const parameters: Deno.NativeType[] = ["pointer", "pointer", ...args.map(nativeType)];
  const key = JSON.stringify([parameters, result]);
  if (!signatures.has(key)) {
    const method = new Deno.UnsafeFnPointer(entry as never, { parameters, result });
    signatures.set(key, (...values) => Reflect.apply(method.call, method, values));
  }
  return signatures.get(key)!(target, selector(name), ...args);
}

function nativeType(value: Argument): Deno.NativeType {
  if (typeof value === "bigint") return "i64";
  if (typeof value === "number") return "i32";
  if (typeof value === "boolean") return "bool";
  if (value instanceof Float64Array) return SIZE;
  return value instanceof Uint8Array ? "buffer" : "pointer";
}

/** Autoreleased, so call it inside `pooled`. */
export function nsString(text: string): Id {
  return send(classNamed("NSString"), "stringWithUTF8String:", cString(text));
}

export function readNsString(string: Id): string {
  return readCString(send(string, "UTF8String"));
}

/** Runs `work` in an autorelease pool. */
export function pooled<T>(work: () => T): T {
  const pool = runtime.objc_autoreleasePoolPush();
  try {
    return work();
  } finally {
    runtime.objc_autoreleasePoolPop(pool);
  }
}

export interface Method {
  name: string;
  /** The runtime's type encoding, such as "v@:@". */
  types: string;
  callback: { pointer: Deno.PointerObject };
}

/** Defines a subclass of NSObject and returns an instance that is never released. */
export function defineObject(name: string, methods: Method[]): Id {
  const subclass = runtime.objc_allocateClassPair(classNamed("NSObject"), cString(name), 0n);
  for (const { name, types, callback } of methods) {
    runtime.class_addMethod(subclass, selector(name), callback.pointer, cString(types));
  }
  runtime.objc_registerClassPair(subclass);
  return send(subclass, "new");
}

/** Gives the class of an object that another library made this method, in place of any of its own. */
export function replaceMethod(object: Id, { name, types, callback }: Method): void {
  runtime.class_replaceMethod(
    send(object, "class"),
    selector(name),
    callback.pointer,
    cString(types),
  );
}

/** A block that ignores its arguments. It runs no JavaScript, so any thread may call it. */
export function emptyBlock(): Id {
  const address = Deno.UnsafePointer.value;
  const block = system.calloc(6n, 8n)!;
  new BigUint64Array(Deno.UnsafePointerView.getArrayBuffer(block, 48)).set([
    address(system._NSConcreteGlobalBlock),
    BLOCK_IS_GLOBAL,
    address(system.getpid),
    // The descriptor follows the block: a reserved word, then the block's size.
    address(block) + BLOCK_BYTES,
    0n,
    BLOCK_BYTES,
  ]);
  return block;
}

/** Calls a block that takes one integer or nothing. */
export function callBlock(block: Id, value = 0n): void {
  const invoke = new Deno.UnsafePointerView(block!).getPointer(BLOCK_INVOKE_OFFSET);
  new Deno.UnsafeFnPointer(invoke as never, { parameters: ["pointer", "u64"], result: "void" })
    .call(block, value);
}
