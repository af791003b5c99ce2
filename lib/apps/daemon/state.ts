/** All that the window shows, but for terminals and the feed. */
import type { Failure } from "../../base/refusal.ts";
import { VERSION } from "../../base/version.ts";
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import type { AgentView, Defaults, QueueView, TerminalTab } from "../../core/agents/views.ts";
import type { Core, Feature } from "../../core/feature.ts";
import { projectNames } from "../../core/git/project.ts";
import { type Notice, UPGRADED } from "../../core/settings/notice.ts";
import { isLooser, type PermissionMode } from "../../core/settings/permission_modes.ts";
import type { ProjectCommands } from "../../core/settings/settings.ts";
import type { Sheet } from "../../core/sheets/sheets.ts";
import type { Layout, Preferences, PreferenceStore } from "../../core/store/preferences.ts";
import { system } from "../../os/platform/system.ts";
import type { Joined } from "./features.ts";

const unsavedNotice = ({ message }: Failure): Notice => ({
  id: "unsaved",
  text: `Pond cannot save what its agents are doing, and keeps trying. ${message}`,
  action: null,
  dismissible: false,
});

export interface AgentState extends AgentView, Joined<"agentState"> {
  /** Empty for an agent that has not run since the daemon started. */
  terminals: TerminalTab[];
  /** The agent's newest progress post. Outside text. */
  progress: string | null;
  queue: QueueView;
  /** Whether resuming would run the setup command first, as after it failed. */
  setupIsDue: boolean;
  /** Whether it was running when a daemon stopped, and has not been resumed. */
  wasCutOff: boolean;
  /** The mode that it still runs in, if a restart would give it a stricter one. */
  looserMode: PermissionMode | null;
  /** What a restart would give it. Null if the daemon is too old to say. */
  next: { mode: PermissionMode; contained: boolean } | null;
}

export interface Project extends Joined<"projectState"> {
  repo: string;
  /** No other project has it. */
  name: string;
  permissionMode: PermissionMode;
  defaults: Defaults;
  commands: ProjectCommands;
}

export interface CliNames
  extends Pick<AgentCli, "id" | "name" | "shortName" | "modes" | "models" | "efforts"> {
  /** Sealed. Null for the program that the login shell finds. */
  path: string | null;
}

export interface State extends Joined<"state"> {
  version: string;
  platform: "darwin" | "linux";
  userHome: string;
  /** Every agent CLI that this Pond can run, installed or not. The default is first. */
  clis: CliNames[];
  projects: Project[];
  /** Oldest first. */
  agents: AgentState[];
  /** The queue, oldest first. */
  sheets: Sheet[];
  notices: Notice[];
  preferences: Preferences;
  /** The agent that the window showed last. */
  selected: string | null;
  layout: Layout | null;
  /** Sealed: an assistive tool's press counts as a click on a grant button. */
  assistiveGrants: boolean;
  /** Sealed. */
  editor: string | null;
}

interface StateSources
  extends Pick<Core, "agents" | "clis" | "install" | "projects" | "settings" | "sheets" | "tabs"> {
  queues: Core["queues"];
  features: readonly Feature[];
  preferences: PreferenceStore;
  /** The ids of the notices that the owner has closed. */
  dismissed: Set<string>;
}

export function stateOf(sources: StateSources): State {
  const { agents, dismissed, features, install, projects, settings } = sources;
  const { selected, theme, fontSize, notifications, diffLayout } = sources.preferences.values;
  const { quotes, webgl, layout } = sources.preferences.values;
  const tabs = sources.tabs.byAgent();
  const repos = new Set([...projects.repos, ...agents.all.map(({ record }) => record.repo)]);
  const names = projectNames([...repos]);
  const slices = <Key extends string>(of: (feature: Feature) => object | undefined): Joined<Key> =>
    Object.assign({}, ...features.map(of));
  const unsaved = agents.all.find((agent) => agent.unsaved)?.unsaved;
  const notices = [
    unsaved && unsavedNotice(unsaved),
    install.isOutdated && UPGRADED,
    ...features.map((feature) => feature.notice?.()),
  ];
  return {
    version: VERSION,
    platform: system.name,
    userHome: projects.expandHome("~"),
    clis: sources.clis.all.map(({ id, name, shortName, modes, models, efforts }) => ({
      id,
      name,
      shortName,
      modes,
      models,
      efforts,
      path: settings.cliPath(id),
    })),
    projects: [...repos].map((repo) => ({
      repo,
      name: names.get(repo)!,
      permissionMode: settings.permissionMode(repo),
      defaults: projects.defaults(repo),
      commands: settings.commands(repo),
      ...slices<"projectState">((feature) => feature.projectState?.(repo)),
    })),
    agents: agents.all.map((agent) => ({
      ...agent.view,
      terminals: tabs.get(agent.id)?.map(({ view }) => view) ?? [],
      progress: agent.progress,
      queue: sources.queues.view(agent),
      setupIsDue: Boolean(agent.record.setupDue && settings.commands(agent.record.repo).setup),
      wasCutOff: agent.record.ending === "daemon-stopped",
      looserMode: agent.live && isLooser(agent.live.mode, agent.mode) ? agent.live.mode : null,
      next: { mode: agent.mode, contained: agent.mustBeContained ?? agent.isContained },
      ...slices<"agentState">((feature) => feature.agentState?.(agent)),
    })),
    sheets: sources.sheets.queue,
    notices: notices.flatMap((notice) => notice && !dismissed.has(notice.id) ? notice : []),
    preferences: { theme, fontSize, notifications, quotes, webgl, diffLayout },
    layout,
    selected: agents.all.some(({ id }) => id === selected) ? selected : null,
    assistiveGrants: settings.assistiveGrants,
    editor: settings.editor,
    ...slices<"state">((feature) => feature.state?.()),
  };
}
