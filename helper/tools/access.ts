/** The tools that say what there is, and ask for it. */
import { refusal } from "../../lib/features/computer/refusals.ts";
import type { App } from "../desktop/desktop.ts";
import { isNeverGrantable } from "../guard/never_apps.ts";
import { displayOf } from "../desktop/display_of.ts";
import { askThrough } from "../link.ts";
import { sleep } from "../locks/waiting.ts";
import { type Call, needGrant, type Tool } from "./call.ts";

const MAX_TITLE_LENGTH = 200;

/** One for each id. If any of its windows can never be granted, that one stands for it. */
function runningApps({ computer }: Call): App[] {
  const apps = computer.desktop.windows().map(({ app }) => app);
  return [...Map.groupBy(apps, ({ id }) => id).values()]
    .map((same) => same.find(isNeverGrantable) ?? same[0]);
}

export const listApps: Tool<"list_apps"> = (call) => {
  const accessTo = (app: App) =>
    isNeverGrantable(app) ? "never" : call.session.grants.has(app.id) ? "granted" : "ask";
  const apps = runningApps(call).map((app) => ({
    name: app.name,
    id: app.id,
    access: accessTo(app),
  }));
  return { text: JSON.stringify(apps) };
};

export const requestAccess: Tool<"request_access"> = async (call, { apps: names, reason }) => {
  const { computer, session, signal } = call;
  const running = runningApps(call);
  const wanted = new Set(names.flatMap((name) => {
    const found = running.filter((app) =>
      app.id === name || app.name.toLowerCase() === name.toLowerCase()
    );
    if (found.some(isNeverGrantable)) throw refusal("computer-never-app");
    if (found.length === 0) throw refusal("computer-no-app");
    return found;
  }));
  const apps = [...wanted].filter(({ id }) => !session.grants.has(id))
    .map(({ id, name }) => ({ id, name }));
  if (apps.length > 0) {
    await askThrough(computer.link, "access", {
      agent: session.driver.agent,
      apps,
      reason,
      signal,
    });
    await call.verify();
    signal.throwIfAborted();
    session.isStopped = false;
    for (const { id } of apps) session.grants.add(id);
    computer.watchUser();
  }
  return { text: "Granted for this session." };
};

export const listWindows: Tool<"list_windows"> = (call) => {
  needGrant(call);
  const { desktop } = call.computer;
  const displays = desktop.displays();
  const windows = desktop.windows().filter((window) => call.session.sees(window));
  return {
    text: JSON.stringify({
      displays: displays.map(({ bounds: { width, height }, scale }, index) => (
        { display: index + 1, width, height, scale }
      )),
      windows: windows.map(({ id, app, title, bounds, isPopup }) => ({
        window: id,
        app: app.name,
        title: title.slice(0, MAX_TITLE_LENGTH),
        display: displays.indexOf(displayOf(displays, bounds)) + 1,
        ...(isPopup ? { popup: true } : {}),
      })),
    }),
  };
};

export const wait: Tool<"wait"> = async ({ computer, session, signal }, { seconds }) => {
  computer.bursts.hold(session);
  await sleep(computer.clock, seconds * 1000, signal);
  return { text: "Waited." };
};

export const release: Tool<"release"> = ({ computer, session }) => {
  computer.bursts.end(session);
  return { text: "Released. You keep your access." };
};
