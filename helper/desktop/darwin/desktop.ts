/** Not yet run on macOS. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { refusal } from "../../../lib/features/computer/refusals.ts";
import {
  classNamed,
  loadFramework,
  nsString,
  pooled,
  send,
} from "../../../lib/os/desktop/darwin/objc.ts";
import type { Desktop, Input, Restore, Window } from "../desktop.ts";
import * as accessibility from "./accessibility.ts";
import { capture } from "./capture.ts";
import { ax, carbon, cf, cg } from "./frameworks.ts";
import { Outline } from "./outline.ts";
import { movePointer, pointer, post } from "./poster.ts";
import { UserWatch } from "./user_watch.ts";
import { constant, owned } from "./values.ts";
import { displays, windowAt, windows } from "./windows.ts";

const NSApplicationActivationPolicyAccessory = 1n;
const NSActivityUserInitiatedAllowingIdleSystemSleep = 0x00efffffn;
const NSEventMaskAny = -1n;
/** For an event to pass through the window server to its app. */
const DELIVERY_MS = 12;

export function openMac(): Desktop {
  try {
    loadFramework("ScreenCaptureKit");
  } catch {
    throw refusal("computer-old-macos");
  }
  if (!classNamed("SCScreenshotManager")) throw refusal("computer-old-macos");
  askForPermissions();
  const app = pooled(() => send(classNamed("NSApplication"), "sharedApplication"));
  const user = new UserWatch();
  const outline = new Outline();
  pooled(() => {
    send(app, "setActivationPolicy:", NSApplicationActivationPolicyAccessory);
    send(app, "finishLaunching");
    preventAppNap();
  });

  /** An app that leaves its events unread is shown as not responding. */
  function readAppEvents(): void {
    const next = "nextEventMatchingMask:untilDate:inMode:dequeue:";
    const mode = constant(cf.kCFRunLoopDefaultMode);
    for (let event; (event = send(app, next, NSEventMaskAny, null, mode, true));) {
      send(app, "sendEvent:", event);
    }
  }

  return {
    system: "darwin",
    conventions: {
      selectAll: { modifiers: ["meta"], key: "a" },
      altIsMnemonic: false,
      buttonsTakeReturn: false,
      hitsAreExact: true,
    },
    displays,
    windows,
    windowAt,
    keyboardWindow: async () => (await accessibility.keyboardWindow())?.id ?? null,
    capture,
    tree: accessibility.tree,
    elementsAt: accessibility.elementsAt,
    focusedElement: accessibility.focusedElement,
    find: accessibility.find,
    secureInput: carbon.IsSecureEventInputEnabled,
    reachesInBackground,
    post(input, background) {
      post(input, background);
      if (input.kind === "keys" && !background) user.expectOwnKey();
    },
    async settle(window) {
      await user.passOwnKeys();
      await delay(DELIVERY_MS);
      await accessibility.roundTrip(window);
    },
    rememberUser,
    raise: accessibility.raise,
    userInput: () => pooled(() => (readAppEvents(), user.read())),
    takeKeys: (keys) => user.take(keys),
    outline: (outlines) => outline.draw(outlines),
    close() {
      outline.draw([]);
      user.take({ escape: false, controlEscape: false });
    },
  };
}

/** App Nap slows the timers of an app with no window, and the user's keys wait for one of these. */
function preventAppNap(): void {
  const activity = send(
    send(classNamed("NSProcessInfo"), "processInfo"),
    "beginActivityWithOptions:reason:",
    NSActivityUserInitiatedAllowingIdleSystemSleep,
    nsString("Watching for the stop keys"),
  );
  send(activity, "retain");
}

/** Each call shows the system's own prompt the first time. */
function askForPermissions(): void {
  const word = (symbol: Deno.PointerValue) =>
    BigUint64Array.of(Deno.UnsafePointer.value(constant(symbol)));
  using options = owned(cf.CFDictionaryCreate(
    ...[null, word(ax.kAXTrustedCheckOptionPrompt), word(cf.kCFBooleanTrue), 1n] as const,
    cf.kCFTypeDictionaryKeyCallBacks,
    cf.kCFTypeDictionaryValueCallBacks,
  ));
  const mayControl = ax.AXIsProcessTrustedWithOptions(options.ref);
  const maySee = cg.CGPreflightScreenCaptureAccess() || cg.CGRequestScreenCaptureAccess();
  if (!mayControl || !maySee) throw refusal("computer-permissions");
}

/** An app in the background drops the first click in a window, and its menus' shortcuts are off. */
async function reachesInBackground(window: Window, input: Input): Promise<boolean> {
  if (input.kind !== "keys") return input.kind === "scroll";
  return !input.chord.modifiers.includes("meta") &&
    (await accessibility.keyWindowOf(window.pid))?.id === window.id;
}

async function rememberUser(): Promise<Restore> {
  const position = pointer();
  const [pid, window] = await Promise.all([
    accessibility.frontPid(),
    accessibility.keyboardWindow(),
  ]);
  return async (what) => {
    if (what.pointer) movePointer(position);
    if (!what.focus) return;
    if (window) await accessibility.raise(window);
    else if (pid) await accessibility.activate(pid);
  };
}
