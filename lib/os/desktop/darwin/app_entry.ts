/**
 * Pond.app as the Finder, the Dock or a link starts it: it runs `pond` or `pond open`, shows what
 * went wrong, and exits. Not yet run on macOS.
 */
import type { Failure } from "../../../base/refusal.ts";
import { linksMethod } from "./links.ts";
import { Notifications } from "./notifications.ts";
import {
  classNamed,
  defineObject,
  type Id,
  loadFramework,
  type Method,
  nsString,
  pooled,
  readNsString,
  selector,
  send,
  sendForInteger,
} from "./objc.ts";

/** NSApplicationActivationPolicyAccessory: the Dock icon is left to the window. */
const ACCESSORY = 1n;
const NS_UTF8_STRING_ENCODING = 4n;
/** Well within what a pipe holds, so that writing never waits. An invite is far shorter. */
const MAX_LINK_LENGTH = 8192;

export function runAppEntry(pond: string): void {
  loadFramework("AppKit");
  const application = send(classNamed("NSApplication"), "sharedApplication");
  let hasStarted = false;
  let running = 0;

  function start(args: string[], input = ""): void {
    hasStarted = true;
    if (launch(pond, args, input)) running++;
    else finish(`${pond} did not start. Install Pond again.`);
  }
  function finish(problem: string | null): void {
    if (problem) alert(application, problem);
    if (running === 0) Deno.exit(0);
  }

  const delegate = defineObject("PondEntryDelegate", [
    linksMethod((urls) => {
      for (let index = 0; index < sendForInteger(urls, "count"); index++) {
        const url = send(urls, "objectAtIndex:", BigInt(index));
        // Through standard input, since a link holds a secret and arguments are public.
        start(["open", "-"], readNsString(send(url, "absoluteString")).slice(0, MAX_LINK_LENGTH));
      }
    }),
    // The link that an app was started for arrives before this.
    observer("applicationDidFinishLaunching:", () => hasStarted || start([])),
    observer("taskEnded:", (notification) => {
      running--;
      finish(problemOf(send(notification, "object")));
    }),
  ]);
  pooled(() => {
    // The click that an app was started for arrives just after its launch has finished.
    new Notifications((key) => pooled(() => start([`--notification=${key}`])));
    send(
      send(classNamed("NSNotificationCenter"), "defaultCenter"),
      "addObserver:selector:name:object:",
      delegate,
      selector("taskEnded:"),
      nsString("NSTaskDidTerminateNotification"),
      null,
    );
  });
  send(application, "setActivationPolicy:", ACCESSORY);
  send(application, "setDelegate:", delegate);
  send(application, "run");
}

function observer(name: string, receive: (notification: Id) => unknown): Method {
  return {
    name,
    types: "v@:@",
    callback: new Deno.UnsafeCallback(
      { parameters: ["pointer", "pointer", "pointer"], result: "void" },
      (_self, _selector, notification) => void pooled(() => receive(notification)),
    ),
  };
}

/** The task is never released, so it is still there to report its end. */
function launch(program: string, args: string[], input: string): boolean {
  const task = send(classNamed("NSTask"), "new");
  const words = send(classNamed("NSMutableArray"), "array");
  for (const word of [...args, "--json"]) send(words, "addObject:", nsString(word));
  const stdin = send(classNamed("NSPipe"), "pipe");
  const writer = send(stdin, "fileHandleForWriting");
  send(writer, "writeData:", send(nsString(input), "dataUsingEncoding:", NS_UTF8_STRING_ENCODING));
  send(writer, "closeFile");
  send(task, "setExecutableURL:", send(classNamed("NSURL"), "fileURLWithPath:", nsString(program)));
  send(task, "setArguments:", words);
  send(task, "setStandardInput:", send(stdin, "fileHandleForReading"));
  send(task, "setStandardError:", send(classNamed("NSPipe"), "pipe"));
  const error = new Uint8Array(8);
  send(task, "launchAndReturnError:", error);
  return error.every((byte) => byte === 0);
}

/** Null if it succeeded, or if the user said no or nothing to the window's question. */
function problemOf(task: Id): string | null {
  const status = send(task, "valueForKey:", nsString("terminationStatus"));
  if (sendForInteger(status, "integerValue") === 0) return null;
  const errors = send(send(task, "standardError"), "fileHandleForReading");
  const text = readNsString(send(
    send(classNamed("NSString"), "alloc"),
    "initWithData:encoding:",
    send(errors, "readDataToEndOfFile"),
    NS_UTF8_STRING_ENCODING,
  ));
  try {
    const { code, message }: Failure = JSON.parse(text).error;
    return ["denied", "no-answer"].includes(code) ? null : message;
  } catch {
    return "It stopped unexpectedly. Run `pond doctor` in a terminal.";
  }
}

function alert(application: Id, text: string): void {
  const panel = send(classNamed("NSAlert"), "new");
  send(panel, "setMessageText:", nsString("Pond could not open"));
  send(panel, "setInformativeText:", nsString(text));
  send(application, "activateIgnoringOtherApps:", true);
  send(panel, "runModal");
}
