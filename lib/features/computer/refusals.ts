import { catalogue, failed, refused, timeout, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

/** Pond puts these variables in its agents' terminals while computer use is on. */
export const HOW_TO_DESCRIBE =
  "On Linux a browser, an Electron app or a Qt app does so once you quit it and start it from an agent's terminal, or with GNOME_ACCESSIBILITY=1, ACCESSIBILITY_ENABLED=1 and QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1.";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "computer-off": refused(
    "Computer use is off, or the keyring cannot confirm that it is on. Ask the owner to turn it on in Pond's Settings.",
  ),
  "computer-start": failed("Pond's computer helper did not start. See computer.log in its folder."),
  "computer-other-folder": failed(
    "Computer use works only in the default Pond folder, and this is another. Start Pond without POND_HOME and XDG_DATA_HOME, and with the account's own HOME.",
  ),
  "computer-lost": failed(
    "Pond's computer helper stopped, and its grants with it. Request access again.",
  ),
  "computer-not-pond": refused(
    "Only the installed `pond computer-mcp` may use the computer. After an upgrade, restart the agent.",
  ),
  "computer-no-display": failed(
    "Pond's daemon has no X11 display. Run `pond daemon restart` on the desktop.",
  ),
  "computer-wayland": failed(
    "On Wayland, Pond cannot see other apps' windows, send them input or notice the owner's Esc. Ask the owner to log in to an X11 session.",
  ),
  "computer-libraries": failed(
    "Computer use needs libX11, libXtst, libXi, libXRes, libXcomposite, libXrandr, libXext and GIO. Ask the owner to install them.",
  ),
  "computer-x11-extensions": failed(
    "The X server lacks XInput 2, XTEST, X-Resource, Composite, RandR or Shape. Ask the owner to turn them on.",
  ),
  "computer-old-macos": failed("Computer use needs macOS 14 or later. Ask the owner to update."),
  "computer-permissions": failed(
    "Pond Computer lacks Accessibility or Screen Recording. Ask the owner to allow both in System Settings, under Privacy & Security.",
  ),
  "computer-in-use": failed("An agent is using the computer. Try again when it has finished."),
  "computer-no-own-window": failed(
    "Pond's window is not on the screen. Bring it into view and try again.",
  ),

  "computer-no-app": failed("No running app has that name or id. Start it, then use list_apps."),
  "computer-no-window": failed("That window is not on the screen. Use list_windows."),
  "computer-no-such-display": failed("There is no such display. Use list_windows."),
  "computer-no-element": failed("That element is gone or unknown. Take a new snapshot."),
  "computer-no-tree": failed(
    `That window does not describe its controls. ${HOW_TO_DESCRIBE} Otherwise use a screenshot.`,
  ),
  "computer-unresponsive": timeout(
    "The app does not answer, so Pond cannot check what this would reach. Wait, then try again.",
  ),
  "computer-too-large": failed(
    "That window shows too many controls for Pond to check this. Make it smaller, or click an element.",
  ),
  "computer-moving": failed("That window keeps moving. Wait for it to stop, then try again."),
  "computer-blocked": failed(
    "That window waits for one of its dialogs. Use list_windows, and answer the dialog first.",
  ),
  "computer-hidden": failed(
    "Another control lies over that element. Scroll to it or close what covers it, then take a new snapshot.",
  ),
  "computer-unmoved": failed(
    "The click was sent, but the control did not switch. Take a new snapshot.",
  ),
  "computer-no-effect": failed(
    "The text was sent, but the field's text did not change. Look at the app before you try again.",
  ),
  "computer-no-view": usage("Points are pixels of your last screenshot. Take one first."),
  "computer-outside": usage("That is outside what you can see. Take a new screenshot."),
  "computer-bad-keys": usage("Those keys are not known. Write them as in ctrl+shift+Tab."),
  "computer-disabled": failed("That control is disabled. Take a new snapshot."),
  "computer-not-settable": failed("That element does not take this value. Click it and type."),
  "computer-no-capture": failed("The window could not be captured. Try again."),
  "computer-cancelled": failed("The call was cancelled. Look at the app before you go on."),

  "computer-not-granted": refused("You have no access to that app. Use request_access first."),
  "computer-never-app": refused(
    "Pond never grants itself, terminals, authentication dialogs, system settings, password managers, or banking and crypto apps. Ask the owner to do it.",
  ),
  "computer-never-keys": refused(
    "Pond never sends keys that log out, lock the screen, force an app to quit or leave the app. Ask the owner to do it.",
  ),
  "computer-secure": refused(
    "An agent cannot type or paste into a secure field. Ask the owner to fill it in.",
  ),
  "computer-covered": refused(
    "Another window covers that point. Use an element, or set foreground to true.",
  ),
  "computer-no-focus": refused(
    "Another window has the keyboard. Look at the app, then try again.",
  ),
  "computer-changed": refused(
    "The target changed while the owner was being asked. Look at the app, then try again.",
  ),
  "computer-stopped": refused(
    "The owner stopped you and took back your access. Ask them before you request it again.",
  ),
  "computer-busy": timeout("Other agents kept that app or the screen for 60 seconds. Try later."),
  "computer-owner-active": timeout(
    "The owner has been using the computer for 60 seconds. Try again later.",
  ),
});

export type RefusalCode = keyof typeof REFUSALS;
