import type { CallsOf } from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import type { Notice } from "../../core/settings/notice.ts";
import { groupCommands } from "./commands/groups.ts";
import { askAboutJoin, peopleCommands } from "./commands/people.ts";
import { taskCommands } from "./commands/tasks.ts";
import { usageCommands, waitNearLimit } from "./commands/usage.ts";
import { runAuto } from "./tasks/auto.ts";
import { Friends } from "./tasks/friends.ts";
import type { FriendsNeeds } from "./tasks/host.ts";
import { runNews } from "./tasks/news.ts";
import { Reports } from "./tasks/reports.ts";
import { Results } from "./tasks/results.ts";
import { forgetSetup, maySetUp } from "./tasks/setup.ts";
import { forgetProject, runUpkeep } from "./tasks/upkeep.ts";
import { friendsState } from "./tasks/views.ts";

export type FriendsCalls = CallsOf<ReturnType<typeof friendsFeature>["commands"]>;

export function friendsFeature(needs: FriendsNeeds) {
  const { changes, launchService, loginShell, window } = needs;
  const launch = async () => launchService("friends", (await loginShell.get()).env);
  const friends = new Friends({ ...needs, launch });
  const host = { ...needs, friends };
  const reports = new Reports(host);
  const results = new Results(host);
  friends.onAsking = (id) =>
    askAboutJoin(host, id, { key: `friend ${id}`, signal: new AbortController().signal }).catch(
      () => {},
    );
  runUpkeep(host);
  runAuto(host);
  runNews(host);

  let linkNotice: Notice | null = null;
  let failedLinks = 0;
  function showLinkFailure(text: string): void {
    // A new id, so that it shows although the last one was dismissed.
    linkNotice = { id: `link-${++failedLinks}`, text, action: null, dismissible: true };
    changes.notify();
    window.openOrRaise().catch(() => {});
  }

  return {
    commands: {
      ...peopleCommands(host, showLinkFailure),
      ...groupCommands(host),
      ...taskCommands(host, reports, results),
      ...usageCommands(host),
    },
    hooks: {
      progress: (agent, text) => reports.progress(agent, text),
      maySetUp: (agent, options) => maySetUp(host, agent, options),
      paused: (agent) => void results.follow(agent),
      limitReported: (limit) => waitNearLimit(host, limit).catch(() => {}),
      pushed: (agent) => results.follow(agent),
      deleting: (agent) => forgetSetup(host, agent),
      projectRemoved: (repo) => forgetProject(host, repo),
      settingsReloaded: () => friends.choices.sealPending().catch(() => {}),
    },
    state: () => ({ friends: friendsState(host) }),
    notice: () => linkNotice,
  } satisfies Feature;
}
