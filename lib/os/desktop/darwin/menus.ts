/** The menu bar. Without it Cmd-C, Cmd-V and Cmd-Q do nothing. Not yet run on macOS. */
import type { MenuAction } from "../desktop.ts";
import {
  classNamed,
  defineObject,
  type Id,
  nsString,
  selector,
  send,
  sendForInteger,
} from "./objc.ts";

/** NSEventModifierFlags */
const SHIFT = 1n << 17n;
const CONTROL = 1n << 18n;
const OPTION = 1n << 19n;
const COMMAND = 1n << 20n;

/** `standard` is a selector for the responder chain; `action` goes to the page. */
type Item =
  | "separator"
  | { title: string; key?: string; with?: bigint; standard: string }
  | { title: string; key: string; with?: bigint; action: MenuAction };

const MENUS: Record<string, Item[]> = {
  Pond: [
    { title: "About Pond", standard: "orderFrontStandardAboutPanel:" },
    "separator",
    { title: "Settings…", key: ",", action: "settings" },
    "separator",
    { title: "Hide Pond", key: "h", standard: "hide:" },
    { title: "Hide Others", key: "h", with: OPTION, standard: "hideOtherApplications:" },
    { title: "Show All", standard: "unhideAllApplications:" },
    "separator",
    { title: "Quit Pond", key: "q", standard: "terminate:" },
  ],
  File: [
    { title: "New Agent…", key: "n", action: "new-agent" },
    "separator",
    { title: "Close Window", key: "w", standard: "performClose:" },
  ],
  Edit: [
    { title: "Undo", key: "z", standard: "undo:" },
    { title: "Redo", key: "z", with: SHIFT, standard: "redo:" },
    "separator",
    { title: "Cut", key: "x", standard: "cut:" },
    { title: "Copy", key: "c", standard: "copy:" },
    { title: "Paste", key: "v", standard: "paste:" },
    { title: "Select All", key: "a", standard: "selectAll:" },
  ],
  View: [
    { title: "Command Palette…", key: "k", action: "palette" },
    { title: "Pond", key: "o", action: "overview" },
    { title: "Next That Needs You", key: "j", action: "next-waiting" },
    "separator",
    { title: "Enter Full Screen", key: "f", with: CONTROL, standard: "toggleFullScreen:" },
  ],
  Window: [
    { title: "Minimize", key: "m", standard: "performMiniaturize:" },
    { title: "Zoom", standard: "performZoom:" },
    "separator",
    { title: "Bring All to Front", standard: "arrangeInFront:" },
  ],
};

export function installMenus(application: Id, onAction: (action: MenuAction) => void): void {
  // An item's tag is its index here.
  const actions: MenuAction[] = [];
  const target = defineObject("PondMenuTarget", [{
    name: "choose:",
    types: "v@:@",
    callback: new Deno.UnsafeCallback(
      { parameters: ["pointer", "pointer", "pointer"], result: "void" },
      (_self, _selector, item) => onAction(actions[sendForInteger(item, "tag")]),
    ),
  }]);

  const build = (item: Item): Id => {
    if (item === "separator") return send(classNamed("NSMenuItem"), "separatorItem");
    const action = selector("standard" in item ? item.standard : "choose:");
    const built = newItem(item.title, action, item.key);
    send(built, "setKeyEquivalentModifierMask:", COMMAND | (item.with ?? 0n));
    if ("action" in item) {
      send(built, "setTarget:", target);
      send(built, "setTag:", BigInt(actions.push(item.action) - 1));
    }
    return built;
  };

  const bar = newMenu("");
  for (const [title, items] of Object.entries(MENUS)) {
    const menu = newMenu(title);
    for (const item of items) send(menu, "addItem:", build(item));
    const heading = newItem(title, null);
    send(heading, "setSubmenu:", menu);
    send(bar, "addItem:", heading);
    if (title === "Window") send(application, "setWindowsMenu:", menu);
  }
  send(application, "setMainMenu:", bar);
}

function newMenu(title: string): Id {
  return send(send(classNamed("NSMenu"), "alloc"), "initWithTitle:", nsString(title));
}

function newItem(title: string, action: Id, key = ""): Id {
  const item = send(classNamed("NSMenuItem"), "alloc");
  return send(item, "initWithTitle:action:keyEquivalent:", nsString(title), action, nsString(key));
}
