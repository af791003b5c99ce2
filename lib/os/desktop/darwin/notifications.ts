/** Notifications through UNUserNotificationCenter. Not yet run on macOS. */
import type { DesktopNotification } from "../desktop.ts";
import {
  callBlock,
  classNamed,
  defineObject,
  emptyBlock,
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
/** NSRequestUserAttentionType */
const INFORMATIONAL_REQUEST = 10n;

/** Self, selector, centre, the notification or response, and a completion block. */
const DELEGATE_METHOD = {
  parameters: ["pointer", "pointer", "pointer", "pointer", "pointer"],
  result: "void",
} as const;

export class Notifications {
  onClick: (key: string) => void = () => {};
  /** Null outside an application bundle, where asking for the centre raises an exception. */
  #centre: Id = null;

  constructor(private application: Id) {
    if (!send(send(classNamed("NSBundle"), "mainBundle"), "bundleIdentifier")) return;
    loadFramework("UserNotifications");
    this.#centre = send(classNamed("UNUserNotificationCenter"), "currentNotificationCenter");
    send(this.#centre, "setDelegate:", this.#defineDelegate());
    send(
      this.#centre,
      "requestAuthorizationWithOptions:completionHandler:",
      AUTHORIZATION,
      emptyBlock(),
    );
  }

  /** With no notification centre, the Dock icon bounces once. */
  show({ key, title, body }: DesktopNotification): void {
    pooled(() => {
      if (!this.#centre) {
        return send(this.application, "requestUserAttention:", INFORMATIONAL_REQUEST);
      }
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
