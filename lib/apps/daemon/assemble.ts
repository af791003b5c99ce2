import type { Duplex } from "node:stream";
import { Agents } from "../../core/agents/agents.ts";
import { Projects } from "../../core/agents/projects.ts";
import { Tabs } from "../../core/agents/tabs.ts";
import { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { browsersFor } from "../../features/browser/for_daemon.ts";
import type { Home } from "../../os/home.ts";
import { Install } from "../../os/install/install.ts";
import { Connection } from "../../protocol/connection.ts";
import type { Environment } from "../../os/platform/system.ts";
import { starterEnvironment } from "../../os/process/environment.ts";
import { LoginShell } from "../../os/process/login_shell.ts";
import { launchService, type ServiceName } from "../../os/process/launch_service.ts";
import { keyringEntry } from "../../core/settings/keyring.ts";
import { SealedStore } from "../../core/settings/sealed_store.ts";
import { Settings, WHEN_REJECTED } from "../../core/settings/settings.ts";
import { Sheets } from "../../core/sheets/sheets.ts";
import { MarkKeeper } from "../../features/ship/mark_keeper.ts";
import { AgentRecords } from "../../core/store/agent_records.ts";
import { openDatabase } from "../../core/store/database.ts";
import { Feed } from "../../core/store/feed.ts";
import { PreferenceStore } from "../../core/store/preferences.ts";
import { ReviewNotes } from "../../features/review/notes.ts";
import { runAuto } from "../../features/friends/tasks/auto.ts";
import { Friends } from "../../features/friends/tasks/friends.ts";
import type { TaskParts } from "../../features/friends/tasks/parts.ts";
import { Reports } from "../../features/friends/tasks/reports.ts";
import { latestAddress } from "../../features/updates/release_file.ts";
import { Updates } from "../../features/updates/updates.ts";
import { computerHost } from "./computer_host.ts";
import type { Daemon } from "./context.ts";
import { dispatch } from "./dispatch.ts";
import { askAboutJoin } from "./handlers/friends.ts";
import type { WindowLaunch } from "./launch_window.ts";
import { ShellRights } from "../../core/callers/shell_rights.ts";
import { stateOf } from "./state.ts";
import { WindowFeed } from "./window_feed.ts";
import { WindowSlot } from "./window_slot.ts";

export interface Wiring {
  /** The install that the daemon's `pond` and `pond-app` come from. */
  root: string;
  env: Environment;
  clock: Clock;
  /** Whoever holds the other end of the socket that this returns is the owner. */
  launchWindow(launch: WindowLaunch): Duplex | Promise<Duplex>;
}

/** The composition root: makes each part of the daemon and hands it the others. */
export function assemble(
  { root, env, clock, launchWindow }: Wiring,
  { home, shutDown }: { home: Home; shutDown: Daemon["shutDown"] },
): Daemon {
  const database = openDatabase(home.database);
  const changes = new Changes();
  const install = new Install(root);
  const loginShell = new LoginShell(starterEnvironment(env), clock);
  const records = new AgentRecords(database);
  const feed = new Feed(database, clock);
  const preferences = new PreferenceStore(database);
  const dark = () => preferences.values.dark;
  const tabs = new Tabs({ clock, changes, pondHome: home.root, install, dark });
  const projects = new Projects({ records, loginShell, changes });
  const agents = new Agents({ home, clock, changes, records, feed });
  const marks = new MarkKeeper({ agents, projects, changes, home, clock });

  const window = new WindowSlot({
    launch: () => launchWindow({ bin: install.bin, pondHome: home.root, env }),
    serve(socket) {
      const connection: Connection = new Connection(
        socket,
        (request) =>
          dispatch(daemon, { request, caller: { kind: "owner" }, signal: connection.signal }),
      );
      return connection;
    },
    feedFor: (connection) =>
      new WindowFeed(connection, {
        changes,
        state: () => stateOf(daemon),
        hasTerminal: (id) => Boolean(tabs.find(id)),
      }),
  });
  feed.onEntry = (entry) => {
    if (!window.isOpen) return;
    window.feed.send({ event: "feed", entry });
    // Its files are most likely to have changed when its status has.
    const agent = entry.kind === "status" && agents.all.find(({ id }) => id === entry.agent);
    if (agent && agent.status !== "working" && agent.status !== "starting") marks.refresh([agent]);
  };

  const store = new SealedStore(home.sealed, keyringEntry(home.root), {
    whenRejected: WHEN_REJECTED,
  });
  const launcher = (name: ServiceName) => async () =>
    launchService({ install, home }, name, (await loginShell.get()).env);
  const launch = launcher("friends");
  const friends = new Friends({ home, clock, changes, projects, database, store, launch });
  const parts: TaskParts = {
    home,
    clock,
    changes,
    install,
    loginShell,
    records,
    feed,
    tabs,
    settings: new Settings(store, changes),
    sheets: new Sheets({
      clock,
      changes,
      ensureWindow: () => window.ensureOpen(),
      note: (agent, kind, text) => feed.add(agent, kind, text),
    }),
    projects,
    agents,
    friends,
    watchesUsage() {
      const { on, groups } = friends.choices.now;
      return on && Object.values(groups).some(({ auto }) => auto.length > 0);
    },
  };
  friends.onAsking = (id) =>
    askAboutJoin(parts, id, { key: `friend ${id}`, signal: new AbortController().signal }).catch(
      () => {},
    );
  runAuto(parts);

  const daemon: Daemon = {
    ...parts,
    preferences,
    window,
    shutDown,
    marks,
    browsers: browsersFor(parts),
    computer: computerHost(() => daemon, { changes, env }),
    reports: new Reports(parts),
    reviewNotes: new ReviewNotes(database),
    shellRights: new ShellRights(),
    updates: new Updates({
      clock,
      changes,
      database,
      address: latestAddress(root),
      isOn: () => parts.settings.updateCheck,
      hasWindow: () => window.isOpen,
      launch: launcher("updates"),
    }),
    dismissed: new Set(),
  };
  return daemon;
}
