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
import { keepTextAsTyped, onPageDeath } from "./web_view.ts";

/** The value of NSPasteboardTypeString. */
const PLAIN_TEXT = "public.utf8-plain-text";
const APPEARANCES = { light: "NSAppearanceNameAqua", dark: "NSAppearanceNameDarkAqua" };
/** NSRequestUserAttentionType */
const INFORMATIONAL_REQUEST = 10n;

export function openAppKit(): Toolkit {
  loadFramework("AppKit");
  keepTextAsTyped();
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

    adopt: ({ smallest, crashed }) =>
      pooled(() => {
        let listener: DesktopListener | undefined;
        window = send(send(application(), "windows"), "firstObject");
        send(window, "setContentMinSize:", new Float64Array([smallest.width, smallest.height]));
        installMenus(application(), (action) => listener?.menu(action));
        onPageDeath(window, crashed);
        const notifications = new Notifications((key) => listener?.notificationClicked(key));
        notifications.askPermission();
        let waiting = 0;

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
          setBadge(count) {
            // Outside an app bundle there are no notifications, and the Dock icon bounces instead.
            if (count > waiting && !notifications.isAvailable) {
              send(application(), "requestUserAttention:", INFORMATIONAL_REQUEST);
            }
            waiting = count;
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
          // The pasteboard keeps its own copy.
          close() {},
        };
      }),
  };
}
