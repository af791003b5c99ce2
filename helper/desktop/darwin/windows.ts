/** What the window server says about windows and displays. Not yet run on macOS. */
import { basename } from "node:path";
import {
  classNamed,
  nsString,
  pooled,
  readNsString,
  send,
  sendForInteger,
} from "../../../lib/os/desktop/darwin/objc.ts";
import { programs } from "../../../lib/os/platform/programs.ts";
import type { Point } from "../../geometry.ts";
import type { App, Display, Window } from "../desktop.ts";
import { cf, cg } from "./frameworks.ts";
import { constant, floatsOf, itemsOf, owned, scalarOf } from "./values.ts";

const kCGWindowListOptionOnScreenOnly = 1 << 0;
const kCGWindowListExcludeDesktopElements = 1 << 4;
const kCGPopUpMenuWindowLevel = 101;
const MAX_DISPLAYS = 32;

/** The system lists the main display first. */
export function displays(): Display[] {
  const [ids, count] = [new Uint32Array(MAX_DISPLAYS), new Uint32Array(1)];
  cg.CGGetActiveDisplayList(MAX_DISPLAYS, ids, count);
  return (count[0] ? [...ids.subarray(0, count[0])] : [cg.CGMainDisplayID()]).map((id) => {
    const [x, y, width, height] = floatsOf(cg.CGDisplayBounds(id));
    using mode = owned(cg.CGDisplayCopyDisplayMode(id));
    const scale = Number(cg.CGDisplayModeGetPixelWidth(mode.ref)) / width || 1;
    return { bounds: { x, y, width, height }, scale };
  });
}

export function windows(): Window[] {
  const options = kCGWindowListOptionOnScreenOnly | kCGWindowListExcludeDesktopElements;
  using list = owned(cg.CGWindowListCopyWindowInfo(options, 0));
  const apps = new Map<number, App>();
  return itemsOf(list.ref).flatMap((info): Window[] => {
    const entry = (key: Deno.PointerValue) => cf.CFDictionaryGetValue(info, constant(key));
    const number = (key: Deno.PointerValue) => Number(scalarOf(entry(key)));
    const [pid, rect] = [number(cg.kCGWindowOwnerPID), new Float64Array(4)];
    cg.CGRectMakeWithDictionaryRepresentation(entry(cg.kCGWindowBounds), rect);
    const [x, y, width, height] = rect;
    if (pid === Deno.pid || number(cg.kCGWindowAlpha) === 0 || width * height <= 1) return [];
    if (!apps.has(pid)) apps.set(pid, pooled(() => appOf(pid)));
    return [{
      id: number(cg.kCGWindowNumber),
      pid,
      app: apps.get(pid)!,
      title: String(scalarOf(entry(cg.kCGWindowName)) ?? ""),
      bounds: { x, y, width, height },
      isPopup: number(cg.kCGWindowLayer) >= kCGPopUpMenuWindowLevel,
      // Tooltips are at the level above.
      isMenu: number(cg.kCGWindowLayer) === kCGPopUpMenuWindowLevel,
      // A sheet is part of its window's tree, and the system disables what it blocks.
      isBlocked: false,
    }];
  });
}

/** AppKit measures up from the bottom of the main display. */
export function inAppKit({ x, y }: Point): Float64Array<ArrayBuffer> {
  return Float64Array.of(x, floatsOf(cg.CGDisplayBounds(cg.CGMainDisplayID()))[3] - y);
}

/** It passes over windows that let clicks through, as the window server does. */
export function windowAt(point: Point): number | null {
  const message = "windowNumberAtPoint:belowWindowWithWindowNumber:";
  return sendForInteger(classNamed("NSWindow"), message, inAppKit(point), 0n) || null;
}

/** A process that LaunchServices does not know, such as the window server, has no identities. */
function appOf(pid: number): App {
  const message = "runningApplicationWithProcessIdentifier:";
  const running = send(classNamed("NSRunningApplication"), message, pid);
  const executable = programs.executable(pid) ?? "";
  const bundleId = readNsString(send(running, "bundleIdentifier"));
  const url = send(running, "bundleURL");
  const bundle = url && send(classNamed("NSBundle"), "bundleWithURL:", url);
  const category = send(
    bundle,
    "objectForInfoDictionaryKey:",
    nsString("LSApplicationCategoryType"),
  );
  // Pond's own window, in a build that is not compiled, is the runtime and a script.
  const script = bundleId
    ? undefined
    : programs.arguments(pid).find((word) => /\.[jt]s$/.test(word));
  const names = [bundleId, basename(executable), basename(script ?? "").replace(/\.\w+$/, "")];
  return {
    id: bundleId || script || executable || `unidentified:${pid}`,
    name: readNsString(send(running, "localizedName")) || basename(executable),
    identities: running && executable ? names.filter(Boolean) : [],
    categories: category ? [String(scalarOf(category))] : [],
  };
}
