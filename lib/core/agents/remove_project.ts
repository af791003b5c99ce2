/** Removing a project ends every grant that came from it, so that adding it again asks anew. */
import { logFault } from "../../base/log.ts";
import { refusal } from "../refusals.ts";
import type { PreferenceStore } from "../store/preferences.ts";
import type { LifecycleHost } from "./host.ts";

export interface RemovalHost
  extends Pick<LifecycleHost, "agents" | "changes" | "hooks" | "projects" | "settings" | "sheets"> {
  preferences: PreferenceStore;
}

/** Only for a project with no agents. It touches no file. */
export async function removeProject(host: RemovalHost, repo: string): Promise<void> {
  const { agents, preferences, projects, sheets } = host;
  if (agents.all.some(({ record }) => record.repo === repo)) throw refusal("project-in-use");
  preferences.set({ removed: [...new Set([...preferences.values.removed, repo])] });
  projects.remove(repo);
  sheets.withdraw(({ facts }) => facts.some(({ text }) => text.split("\n").includes(repo)));
  await endGrants(host, repo);
}

/** Ends the grants that a removal could not reach, each time that the sealed settings open. */
export function finishRemovals(host: RemovalHost): void {
  const { changes, preferences, settings } = host;
  let wasOpen = false;
  changes.listen(() => {
    const hasOpened = !wasOpen && settings.seal === "sealed";
    wasOpen = settings.seal === "sealed";
    for (const repo of hasOpened ? preferences.values.removed : []) {
      endGrants(host, repo).catch((error) => logFault("ending a project's grants", error));
    }
  });
}

async function endGrants(host: RemovalHost, repo: string): Promise<void> {
  const { hooks, preferences, projects, settings } = host;
  await settings.ready;
  await settings.forgetProject(repo);
  await hooks.run("projectRemoved", repo);
  // Its folder may be gone, and then git's can only be guessed.
  const folders = await projects.git(repo).then((git) => git.folders()).catch(() => null);
  for (const common of new Set([repo, `${repo}/.git`, folders?.common ?? repo])) {
    await settings.forgetPrograms(common);
  }
  if (settings.seal !== "sealed") return;
  preferences.set({ removed: preferences.values.removed.filter((other) => other !== repo) });
}
