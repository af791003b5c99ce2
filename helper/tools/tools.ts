import type { ToolName } from "../../lib/features/computer/tools.ts";
import { listApps, listWindows, release, requestAccess, wait } from "./access.ts";
import type { Tool } from "./call.ts";
import { click } from "./click.ts";
import { pressKeys, setValue, type } from "./keyboard.ts";
import { drag, scroll } from "./pointer.ts";
import { screenshot, zoom } from "./screenshots.ts";
import { snapshot } from "./snapshot.ts";

/** `wants` completes "Asked to" in the agent's feed. */
export const HANDLERS: { [Name in ToolName]: { wants: string; run: Tool<Name> } } = {
  list_apps: { wants: "list apps", run: listApps },
  request_access: { wants: "use apps", run: requestAccess },
  list_windows: { wants: "list windows", run: listWindows },
  snapshot: { wants: "read a window", run: snapshot },
  screenshot: { wants: "take a screenshot", run: screenshot },
  zoom: { wants: "take a screenshot", run: zoom },
  click: { wants: "click in an app", run: click },
  type: { wants: "type in an app", run: type },
  set_value: { wants: "set a value in an app", run: setValue },
  press_keys: { wants: "press keys in an app", run: pressKeys },
  scroll: { wants: "scroll in an app", run: scroll },
  drag: { wants: "drag in an app", run: drag },
  wait: { wants: "wait for an app", run: wait },
  release: { wants: "release an app", run: release },
};
