/** One window's pixels, through ScreenCaptureKit. Not yet run on macOS. */
import { deadline } from "../../../lib/base/async/deadline.ts";
import { refusal } from "../../../lib/features/computer/refusals.ts";
import {
  classNamed,
  emptyBlock,
  type Id,
  pooled,
  send,
  sendForInt32,
} from "../../../lib/os/desktop/darwin/objc.ts";
import type { Size } from "../../geometry.ts";
import type { Bitmap } from "../bitmap.ts";
import { displayOf } from "../display_of.ts";
import type { Window } from "../desktop.ts";
import { cf, cg } from "./frameworks.ts";
import { itemsOf, owned } from "./values.ts";
import { displays } from "./windows.ts";

const kCGImageAlphaNoneSkipFirst = 6;
const kCGImageByteOrder32Little = 2 << 12;
const BLOCK_INVOKE_WORD = 2;
const CAPTURE_TIMEOUT_MS = 5000;

export async function capture({ id, bounds }: Window): Promise<Bitmap | null> {
  const list = "getShareableContentExcludingDesktopWindows:onScreenWindowsOnly:completionHandler:";
  using content = owned(
    await completed((done) => send(classNamed("SCShareableContent"), list, true, true, done)),
  );
  const isIt = (window: Id) => sendForInt32(window, "windowID") >>> 0 === id;
  using filter = owned(pooled(() => {
    const window = itemsOf(send(content.ref, "windows")).find(isIt);
    const create = "initWithDesktopIndependentWindow:";
    return window ? send(send(classNamed("SCContentFilter"), "alloc"), create, window) : null;
  }));
  if (!filter.ref) return null;

  const { scale } = displayOf(displays(), bounds);
  const size = {
    width: Math.round(bounds.width * scale),
    height: Math.round(bounds.height * scale),
  };
  using options = owned(send(classNamed("SCStreamConfiguration"), "new"));
  send(options.ref, "setWidth:", BigInt(size.width));
  send(options.ref, "setHeight:", BigInt(size.height));
  send(options.ref, "setShowsCursor:", false);
  send(options.ref, "setIgnoreShadowsSingleWindow:", true);
  const take = "captureImageWithFilter:configuration:completionHandler:";
  using image = owned(
    await completed((done) =>
      send(classNamed("SCScreenshotManager"), take, filter.ref, options.ref, done)
    ),
  );
  return image.ref && bitmapOf(image.ref, size);
}

function bitmapOf(image: Id, { width, height }: Size): Bitmap {
  const pixels = new Uint32Array(width * height);
  using space = owned(cg.CGColorSpaceCreateDeviceRGB());
  using context = owned(cg.CGBitmapContextCreate(
    ...[pixels, BigInt(width), BigInt(height), 8n, BigInt(width * 4), space.ref] as const,
    kCGImageAlphaNoneSkipFirst | kCGImageByteOrder32Little,
  ));
  cg.CGContextDrawImage(context.ref, Float64Array.of(0, 0, width, height), image);
  return { width, height, pixels };
}

/** Makes a call whose completion handler gets an object and an error. The object is retained. */
function completed(start: (handler: Id) => void): Promise<Id> {
  const { promise, resolve } = Promise.withResolvers<Id>();
  // The handler is called on another thread, which waits while this one runs it.
  const callback = Deno.UnsafeCallback.threadSafe(
    { parameters: ["pointer", "pointer", "pointer"], result: "void" },
    (_block, object) => {
      resolve(object && cf.CFRetain(object));
      setTimeout(() => callback.close());
    },
  );
  const block = emptyBlock()!;
  new BigUint64Array(Deno.UnsafePointerView.getArrayBuffer(block, 24))[BLOCK_INVOKE_WORD] = Deno
    .UnsafePointer.value(callback.pointer);
  pooled(() => start(block));
  return deadline(promise, CAPTURE_TIMEOUT_MS, () => refusal("computer-no-capture"));
}
