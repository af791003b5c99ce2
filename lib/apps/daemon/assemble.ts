import type { Duplex } from "node:stream";
import { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { removeAttachments } from "../../core/agents/attachments.ts";
import { Agents } from "../../core/agents/agents.ts";
import { HookList } from "../../core/agents/hooks.ts";
import type { LifecycleHost } from "../../core/agents/host.ts";
import { lifecycleOf } from "../../core/agents/lifecycle.ts";
import { Projects } from "../../core/agents/projects.ts";
import { PromptQueues } from "../../core/agents/prompt_queues.ts";
import { finishRemovals } from "../../core/agents/remove_project.ts";
import { Tabs } from "../../core/agents/tabs.ts";
import { titleHooks } from "../../core/agents/titles.ts";
import { Uploads } from "../../core/agents/uploads.ts";
import { ShellRights } from "../../core/callers/shell_rights.ts";
import type { Core, Feature } from "../../core/feature.ts";
import { keyringEntry } from "../../core/settings/keyring.ts";
import { SealedStore } from "../../core/settings/sealed_store.ts";
import { Settings } from "../../core/settings/settings.ts";
import { Notifications } from "../../core/sheets/notifications.ts";
import { Sheets } from "../../core/sheets/sheets.ts";
import { AgentRecords } from "../../core/store/agent_records.ts";
import { openDatabase } from "../../core/store/database.ts";
import { Feed } from "../../core/store/feed.ts";
import { PreferenceStore } from "../../core/store/preferences.ts";
import { QueuedPrompts } from "../../core/store/queued_prompts.ts";
import { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import type { Home } from "../../os/home.ts";
import { Install } from "../../os/install/install.ts";
import type { Environment } from "../../os/platform/system.ts";
import { starterEnvironment } from "../../os/process/environment.ts";
import { launchService } from "../../os/process/launch_service.ts";
import { askOnTerminal } from "../../core/terminal/ask_shell.ts";
import { userPondHome, userShell } from "../../os/platform/user_database.ts";
import { LoginShell } from "../../os/process/login_shell.ts";
import { Connection } from "../../protocol/connection.ts";
import { CLIS } from "../clis.ts";
import { commandTable } from "./commands.ts";
import { dispatch, type Dispatcher } from "./dispatch.ts";
import { featuresOf } from "./features.ts";
import type { WindowLaunch } from "./launch_window.ts";
import { NotifierSlot } from "./notifier_slot.ts";
import type { ShutDown } from "./own_commands.ts";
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
  launchNotifier(launch: WindowLaunch): Duplex | null;
  /** The folder that the install's pond-computer uses, if not the user's default one. */
  userFolder?(): string | null;
}

/** The composition root: makes core, hands each feature its parts, and joins their commands. */
export function assemble(wiring: Wiring, { home, shutDown }: { home: Home; shutDown: ShutDown }) {
  const { root, env, clock, launchWindow, launchNotifier } = wiring;
  const database = openDatabase(home.database);
  const changes = new Changes();
  const hooks = new HookList<Agent>();
  const install = new Install(root);
  const loginShell = new LoginShell(starterEnvironment(env, CLIS.marks), clock, {
    askOnTerminal,
    accountShell: userShell,
  });
  const records = new AgentRecords(database);
  const feed = new Feed(database, clock);
  const preferences = new PreferenceStore(database);
  const keyring = keyringEntry(home.root);
  const store = new SealedStore(home.sealed, keyring);
  const dismissed = new Set<string>();
  const shellRights = new ShellRights();

  const app = () => ({ bin: install.bin, pondHome: home.root, env });
  const notifications: Notifications = new Notifications({
    clock,
    outlet: new NotifierSlot({
      launch: () => launchNotifier(app()),
      onClick: (key) => void window.openOrRaise(key).catch(() => {}),
    }),
    isOn: () => preferences.values.notifications,
    askWindow: () => window.send({ event: "view.ask" }),
  });
  const window: WindowSlot = new WindowSlot({
    launch: () => launchWindow({ ...app(), frame: preferences.values.frame }),
    serve(socket) {
      const connection: Connection = new Connection(
        socket,
        (request) => answer({ request, caller: { kind: "owner" }, signal: connection.signal }),
      );
      connection.signal.addEventListener("abort", () => notifications.see([]));
      return connection;
    },
    feedFor: (connection) =>
      new WindowFeed(connection, {
        changes,
        state: () => stateOf({ ...host, features, preferences, dismissed }),
        hasTerminal: (id) => Boolean(host.tabs.find(id)),
      }),
  });
  feed.onEntry = (entry) => window.send({ event: "feed", entry });

  const settings = new Settings(store, changes);
  const forAgents = { clis: CLIS, changes, clock, feed, home, hooks, records, settings };
  const agents = new Agents(forAgents);
  const host: LifecycleHost = {
    ...forAgents,
    install,
    loginShell,
    agents,
    queues: new PromptQueues({
      ...forAgents,
      agents,
      stored: new QueuedPrompts(database),
    }),
    projects: new Projects({ home, hooks, records, loginShell, changes, settings }),
    sheets: new Sheets({
      clock,
      changes,
      ensureWindow: () => window.ensureOpen(),
      note: (agent, kind, text) => feed.add(agent, kind, text),
    }),
    steering: new SteeringFiles(CLIS.all.map(({ steering }) => steering)),
    uploads: new Uploads({ home, clock }),
    tabs: new Tabs({
      clock,
      changes,
      pondHome: home.root,
      install,
      cliMarks: CLIS.marks,
      dark: () => preferences.values.dark,
    }),
  };

  const launch: Core["launchService"] = (...service) =>
    launchService({ install, home }, ...service);
  const features: readonly Feature[] = featuresOf({
    ...host,
    database,
    dismissed,
    env,
    keyring,
    shellRights,
    notifications,
    preferences,
    store,
    window,
    userFolder: wiring.userFolder ?? userPondHome,
    lifecycle: lifecycleOf(host),
    launchService: launch,
  });
  for (const feature of features) hooks.add(feature.hooks ?? {});

  hooks.add({ deleting: ({ id }) => host.sheets.withdraw(({ agent }) => agent === id) });
  hooks.add(titleHooks(host));
  hooks.add({
    daemonStarting: () =>
      host.uploads.sweep(
        preferences.values.unstarted.flatMap(({ attachments }) => attachments)
          .map(({ upload }) => upload),
      ),
    // Only an adopted worktree is still there.
    deleting: (agent) => removeAttachments(agent.workingFolder),
  });
  finishRemovals({ ...host, preferences });

  const commands = commandTable({
    ...host,
    dismissed,
    notifications,
    preferences,
    window,
    shutDown,
  }, {
    features,
    shellRights,
  });
  const answer: Dispatcher = (call) => dispatch({ ...host, commands, shellRights }, call);
  return { host, database, window, answer, launchService: launch };
}
