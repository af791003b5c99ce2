/** The C calls of the macOS back end, as the SDK's headers declare them. Not yet run on macOS. */
import { frameworkPath, loadFramework } from "../../../lib/os/desktop/darwin/objc.ts";
import { call } from "../ffi.ts";

const [P, B, I, U, SIZE, INDEX] = ["pointer", "buffer", "i32", "u32", "usize", "isize"] as const;
const POINT = { struct: ["f64", "f64"] } as const;
const RECT = { struct: ["f64", "f64", "f64", "f64"] } as const;
const RANGE = { struct: ["isize", "isize"] } as const;
const SYMBOL = { type: "pointer" } as const;

/** These wait for another app, so they run off the main thread. */
const slow = <const Parameters extends Deno.NativeType[]>(...parameters: Parameters) =>
  ({ parameters, result: I, nonblocking: true }) as const;

loadFramework("AppKit");

export const cf = Deno.dlopen(frameworkPath("CoreFoundation"), {
  CFRetain: call(P, P),
  CFRelease: call("void", P),
  CFEqual: call("bool", P, P),
  CFHash: call(SIZE, P),
  CFGetTypeID: call(SIZE, P),
  CFStringGetTypeID: call(SIZE),
  CFNumberGetTypeID: call(SIZE),
  CFBooleanGetTypeID: call(SIZE),
  CFArrayGetTypeID: call(SIZE),
  CFStringCreateWithCharacters: call(P, P, B, INDEX),
  CFStringGetLength: call(INDEX, P),
  CFStringGetCharacters: call("void", P, RANGE, B),
  CFNumberCreate: call(P, P, INDEX, B),
  CFNumberGetValue: call("bool", P, INDEX, B),
  CFBooleanGetValue: call("bool", P),
  CFArrayGetCount: call(INDEX, P),
  CFArrayGetValueAtIndex: call(P, P, INDEX),
  CFDictionaryCreate: call(P, P, B, B, INDEX, P, P),
  CFDictionaryGetValue: call(P, P, P),
  CFDataGetBytePtr: call(P, P),
  CFMachPortCreateRunLoopSource: call(P, P, P, INDEX),
  CFRunLoopGetCurrent: call(P),
  CFRunLoopAddSource: call("void", P, P, P),
  CFRunLoopRunInMode: call(I, P, "f64", "bool"),
  kCFRunLoopDefaultMode: SYMBOL,
  kCFBooleanTrue: SYMBOL,
  kCFTypeDictionaryKeyCallBacks: SYMBOL,
  kCFTypeDictionaryValueCallBacks: SYMBOL,
}).symbols;

export const ax = Deno.dlopen(frameworkPath("ApplicationServices"), {
  AXIsProcessTrustedWithOptions: call("bool", P),
  AXUIElementGetTypeID: call(SIZE),
  AXUIElementCreateApplication: call(P, I),
  AXUIElementCreateSystemWide: call(P),
  AXUIElementSetMessagingTimeout: call(I, P, "f32"),
  AXUIElementGetPid: call(I, P, B),
  AXUIElementCopyAttributeValue: slow(P, P, B),
  AXUIElementCopyParameterizedAttributeValue: slow(P, P, P, B),
  AXUIElementCopyElementAtPosition: slow(P, "f32", "f32", B),
  AXUIElementIsAttributeSettable: slow(P, P, B),
  AXUIElementSetAttributeValue: slow(P, P, P),
  AXUIElementPerformAction: slow(P, P),
  AXValueCreate: call(P, U, B),
  AXValueGetTypeID: call(SIZE),
  AXValueGetType: call(U, P),
  AXValueGetValue: call("bool", P, U, B),
  kAXTrustedCheckOptionPrompt: SYMBOL,
}).symbols;

export const cg = Deno.dlopen(frameworkPath("CoreGraphics"), {
  CGPreflightScreenCaptureAccess: call("bool"),
  CGRequestScreenCaptureAccess: call("bool"),
  CGGetActiveDisplayList: call(I, U, B, B),
  CGMainDisplayID: call(U),
  CGDisplayBounds: call(RECT, U),
  CGDisplayCopyDisplayMode: call(P, U),
  CGDisplayModeGetPixelWidth: call(SIZE, P),
  CGWindowListCopyWindowInfo: call(P, U, U),
  CGRectMakeWithDictionaryRepresentation: call("bool", P, B),
  CGEventSourceCreate: call(P, I),
  CGEventCreate: call(P, P),
  CGEventCreateMouseEvent: call(P, P, U, POINT, U),
  CGEventCreateKeyboardEvent: call(P, P, "u16", "bool"),
  // The older call is variadic, which FFI passes wrongly on Apple silicon.
  CGEventCreateScrollWheelEvent2: call(P, P, U, U, I, I, I),
  CGEventKeyboardSetUnicodeString: call("void", P, SIZE, B),
  CGEventGetLocation: call(POINT, P),
  CGEventSetLocation: call("void", P, POINT),
  CGEventGetFlags: call("u64", P),
  CGEventSetFlags: call("void", P, "u64"),
  CGEventGetIntegerValueField: call("i64", P, U),
  CGEventSetIntegerValueField: call("void", P, U, "i64"),
  CGEventPost: call("void", U, P),
  CGEventPostToPid: call("void", I, P),
  CGEventTapCreate: call(P, U, U, U, "u64", "function", P),
  CGEventTapEnable: call("void", P, "bool"),
  CGWarpMouseCursorPosition: call(I, POINT),
  CGAssociateMouseAndMouseCursorPosition: call(I, U),
  CGColorCreateSRGB: call(P, "f64", "f64", "f64", "f64"),
  CGColorSpaceCreateDeviceRGB: call(P),
  CGBitmapContextCreate: call(P, B, SIZE, SIZE, SIZE, SIZE, P, U),
  CGContextDrawImage: call("void", P, RECT, P),
  kCGWindowNumber: SYMBOL,
  kCGWindowOwnerPID: SYMBOL,
  kCGWindowName: SYMBOL,
  kCGWindowLayer: SYMBOL,
  kCGWindowAlpha: SYMBOL,
  kCGWindowBounds: SYMBOL,
}).symbols;

export const carbon = Deno.dlopen(frameworkPath("Carbon"), {
  IsSecureEventInputEnabled: call("bool"),
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: call(P),
  TISGetInputSourceProperty: call(P, P, P),
  LMGetKbdType: call("u8"),
  UCKeyTranslate: call(I, P, "u16", "u16", U, U, U, B, SIZE, B, B),
  kTISPropertyUnicodeKeyLayoutData: SYMBOL,
}).symbols;
