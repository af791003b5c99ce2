import { basename } from "node:path";
import type { Notice, Project, State } from "./api.ts";
import { system } from "../../os/platform/system.ts";
import { skillView } from "../../features/skills/use.ts";
import { friendsState } from "../../features/friends/tasks/views.ts";
import { VERSION } from "../../base/version.ts";
import type { Daemon } from "./context.ts";

const UPGRADED: Notice = {
  id: "upgraded",
  text: "Another version of Pond is installed. A restart stops your agents and resumes them.",
  action: "restart",
  dismissible: true,
};

export function projectView({ settings }: Daemon, repo: string): Project {
  return {
    repo,
    name: basename(repo),
    permissionMode: settings.permissionMode(repo),
    commands: settings.commands(repo),
    origins: settings.origins(repo),
  };
}

export function stateOf(daemon: Daemon): State {
  const { agents, projects, settings, install, dismissed, updates } = daemon;
  const { selected, dark: _, ...preferences } = daemon.preferences.values;
  const tabs = daemon.tabs.byAgent();
  const repos = new Set([...projects.repos, ...agents.all.map(({ record }) => record.repo)]);
  return {
    version: VERSION,
    platform: system.name,
    userHome: projects.expandHome("~"),
    projects: [...repos].map((repo) => projectView(daemon, repo)),
    agents: agents.all.map((agent) => ({
      ...agent.view,
      terminals: tabs.get(agent.id)?.map(({ view }) => view) ?? [],
      progress: agent.progress,
      driving: daemon.computer.driving(agent.id),
      skill: skillView(daemon, agent),
      browser: daemon.browsers.state(agent.id),
      marks: daemon.marks.of(agent),
      setupIsDue: Boolean(agent.record.setupDue && settings.commands(agent.record.repo).setup),
    })),
    sheets: daemon.sheets.queue,
    notices: [settings.notice, install.isOutdated ? UPGRADED : updates.notice, daemon.linkNotice]
      .flatMap((notice) => notice && !dismissed.has(notice.id) ? notice : []),
    preferences,
    selected: agents.all.some(({ id }) => id === selected) ? selected : null,
    assistiveGrants: settings.assistiveGrants,
    claudePath: settings.claudePath,
    editor: settings.editor,
    computerUse: settings.computerUse,
    updateCheck: updates.state,
    friends: friendsState(daemon),
  };
}
