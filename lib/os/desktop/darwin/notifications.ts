/** Notifications through UNUserNotificationCenter. Not yet run on macOS. */
import type { DesktopNotification, Notifier, NotifierListener } from "../desktop.ts";
import {
  callBlock,
  classNamed,
  defineObject,
  emptyBlock,
  frameworkPath,
  type Id,
  loadFramework,
  nsString,
  pooled,
  readNsString,
  send,
} from "./objc.ts";

/** UNAuthorizationOptions: badge, sound and alert. */
const AUTHORIZATION = 0b111n;
/** UNNotificationPresentationOptions: sound, list and banner. */
const PRESENTATION = (1n << 1n) | (1n << 3n) | (1n << 4n);
/** The centre works in the background, so a process stays this long after its last request. */
const LINGER_MS = 3000;
const PUMP_MS = 50;

/** Self, selector, centre, the notification or response, and a completion block. */
const DELEGATE_METHOD = {
  parameters: ["pointer", "pointer", "pointer", "pointer", "pointer"],
  result: "void",
} as const;

/**
 * A notification outlives the process that showed it. A click goes to whichever of Pond.app's
 * processes runs, and with none macOS starts the app for it. So each of them makes one of these.
 */
export class Notifications {
  /** Null outside an application bundle, where asking for the centre raises an exception. */
  #centre: Id = null;

  constructor(private onClick: (key: string) => void) {
    if (!send(send(classNamed("NSBundle"), "mainBundle"), "bundleIdentifier")) return;
    loadFramework("UserNotifications");
    this.#centre = send(classNamed("UNUserNotificationCenter"), "currentNotificationCenter");
    send(this.#centre, "setDelegate:", this.#defineDelegate());
  }

  get isAvailable(): boolean {
    return this.#centre !== null;
  }

  /** macOS asks the user once. */
  askPermission(): void {
    send(
      this.#centre,
      "requestAuthorizationWithOptions:completionHandler:",
      AUTHORIZATION,
      emptyBlock(),
    );
  }

  show({ key, title, body }: DesktopNotification): void {
    if (!this.#centre) return;
    pooled(() => {
      const content = send(send(classNamed("UNMutableNotificationContent"), "new"), "autorelease");
      send(content, "setTitle:", nsString(title));
      send(content, "setBody:", nsString(body));
      send(content, "setSound:", send(classNamed("UNNotificationSound"), "defaultSound"));
      const request = send(
        classNamed("UNNotificationRequest"),
        "requestWithIdentifier:content:trigger:",
        nsString(key),
        content,
        null,
      );
      send(this.#centre, "addNotificationRequest:withCompletionHandler:", request, null);
    });
  }

  withdraw(key: string): void {
    pooled(() => {
      const keys = send(classNamed("NSArray"), "arrayWithObject:", nsString(key));
      send(this.#centre, "removeDeliveredNotificationsWithIdentifiers:", keys);
    });
  }

  #defineDelegate(): Id {
    return defineObject("PondNotificationDelegate", [
      {
        // macOS hides the front application's notifications unless its delegate says otherwise.
        name: "userNotificationCenter:willPresentNotification:withCompletionHandler:",
        types: "v@:@@@?",
        callback: Deno.UnsafeCallback.threadSafe(
          DELEGATE_METHOD,
          (_self, _selector, _centre, _notification, done) => callBlock(done, PRESENTATION),
        ),
      },
      {
        name: "userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:",
        types: "v@:@@@?",
        callback: Deno.UnsafeCallback.threadSafe(
          DELEGATE_METHOD,
          (_self, _selector, _centre, response, done) => {
            const request = send(send(response, "notification"), "request");
            this.onClick(pooled(() => readNsString(send(request, "identifier"))));
            callBlock(done);
          },
        ),
      },
    ]);
  }
}

/** It makes no NSApplication, so macOS does not take this process for the running Pond.app. */
export function openNotificationCentre(listener: NotifierListener): Notifier {
  loadFramework("Foundation");
  const { CFRunLoopRunInMode } = Deno.dlopen(frameworkPath("CoreFoundation"), {
    CFRunLoopRunInMode: { parameters: ["pointer", "f64", "u8"], result: "i32" },
  }).symbols;
  const centre = pooled(() => new Notifications(listener.clicked));
  const turn = () => CFRunLoopRunInMode(nsString("kCFRunLoopDefaultMode"), 0, 0);
  setInterval(() => pooled(turn), PUMP_MS);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const linger = () => {
    clearTimeout(timer);
    timer = setTimeout(listener.idle, LINGER_MS);
  };
  return {
    show(notification) {
      centre.show(notification);
      linger();
    },
    withdraw(key) {
      centre.withdraw(key);
      linger();
    },
    close: () => Promise.resolve(),
  };
}
