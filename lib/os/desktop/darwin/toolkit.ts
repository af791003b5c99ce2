/** The desktop on macOS, through AppKit. Not yet run on macOS. */
import type { DesktopListener, Toolkit } from "../desktop.ts";
import { installMenus } from "./menus.ts";
import { Notifications } from "./notifications.ts";
import {
  classNamed,
  type Id,
  loadFramework,
  nsString,
  pooled,
  readNsString,
  send,
  sendForRect,
} from "./objc.ts";
import { pastedFiles } from "./pasted_files.ts";

/** The value of NSPasteboardTypeString. */
const PLAIN_TEXT = "public.utf8-plain-text";
const APPEARANCES = { light: "NSAppearanceNameAqua", dark: "NSAppearanceNameDarkAqua" };

export function openAppKit(): Toolkit {
  loadFramework("AppKit");
  // The webview's event loop must be the first to ask for this, since it has its own subclass.
  const application = () => send(classNamed("NSApplication"), "sharedApplication");
  const pasteboard = () => send(classNamed("NSPasteboard"), "generalPasteboard");
  let window: Id = null;

  return {
    workArea: () =>
      pooled(() => {
        const screen = send(classNamed("NSScreen"), "mainScreen");
        if (!screen) {
          throw new Error("Pond cannot reach a display. Run `pond` from a desktop session.");
        }
        const [, , width, height] = sendForRect(screen, "visibleFrame");
        return { width, height };
      }),

    // One turn of the webview's loop already empties AppKit's queue.
    drain: () => "unknown",

    raise() {
      send(window, "deminiaturize:", null);
      send(window, "makeKeyAndOrderFront:", null);
      send(application(), "activateIgnoringOtherApps:", true);
    },

    adopt: ({ smallest }) =>
      pooled(() => {
        let listener: DesktopListener | undefined;
        window = send(send(application(), "windows"), "firstObject");
        send(window, "setContentMinSize:", new Float64Array([smallest.width, smallest.height]));
        installMenus(application(), (action) => listener?.menu(action));
        const notifications = new Notifications(application());
        notifications.onClick = (key) => listener?.notificationClicked(key);

        return {
          accelerated: true,
          listen: (next) => void (listener = next),
          copy(board, text) {
            if (board === "selection") return;
            pooled(() => {
              send(pasteboard(), "clearContents");
              send(pasteboard(), "setString:forType:", nsString(text), nsString(PLAIN_TEXT));
            });
          },
          paste(board) {
            if (board === "selection") return Promise.resolve("");
            const read = () => send(pasteboard(), "stringForType:", nsString(PLAIN_TEXT));
            return Promise.resolve(pooled(() => readNsString(read())));
          },
          pasteFiles: ({ withPicture }) =>
            Promise.resolve(pooled(() => pastedFiles(pasteboard(), withPicture))),
          notify: (notification) => notifications.show(notification),
          withdraw: (key) => notifications.withdraw(key),
          setBadge(count) {
            pooled(() => {
              const label = count > 0 ? nsString(String(count)) : null;
              send(send(application(), "dockTile"), "setBadgeLabel:", label);
            });
          },
          setTheme(theme) {
            pooled(() => {
              const appearance = theme === "system" ? null : send(
                classNamed("NSAppearance"),
                "appearanceNamed:",
                nsString(APPEARANCES[theme]),
              );
              send(application(), "setAppearance:", appearance);
            });
          },
          // The pasteboard keeps its own copy, and notifications outlive the process by design.
          close() {},
        };
      }),
  };
}
