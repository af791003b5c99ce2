/** Lets a setup command's npm start from the packages that an earlier one unpacked. */
import { discard, smallJson } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { isStrangers } from "../../core/agents/from_checkout.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import type { Git } from "../../core/git/git.ts";
import { remotesOf } from "../../core/git/remote.ts";
import { commitOf, defaultBranch } from "../../core/git/repository.ts";
import { writeWhole } from "../../core/sandbox/shell.ts";
import type { Environment } from "../../os/platform/system.ts";
import { findProgram } from "../../os/process/find_program.ts";
import { failureOf } from "../../protocol/answer.ts";
import { type Offer, Report } from "./api.ts";
import { OFFER_VARIABLE, reportsIn, shimText } from "./shim.ts";
import { Store } from "./store.ts";

export const DEPENDENCIES_NEEDS = ["feed", "home", "install", "projects", "settings"] as const;

const MAX_REPORTS = 100;
const NO_OFFER = "Pond could not reuse or keep npm packages, so setup installs them all.";
const NEWS = {
  kept: "Pond kept a copy of the packages that npm unpacked, for the setups of later agents.",
  reused: "Setup reused the npm packages of an earlier setup with the same lock file.",
  lost: "Pond's copy of the npm packages had changed or could not be copied, so it was not used.",
};

export function dependenciesFeature(host: Needs<typeof DEPENDENCIES_NEEDS>) {
  const { feed, home, install, projects } = host;
  const pond = `${install.bin}/pond`;
  const store = new Store(`${home.root}/dependencies`, pond);
  const running = new Map<Agent, Offer>();
  /** It stays after the setup, for a background job whose shell remembers where npm was. */
  const shimFolder = ({ id }: Agent) => `${home.scratch}/npm-${id}`;

  async function offerTo(
    agent: Agent,
    { env, isNew }: { env: Environment; isNew: boolean },
  ): Promise<Environment> {
    if (agent.isContained || isStrangers(host, agent)) return {};
    if (!findProgram("npm", env) || home.root.includes(":")) return {};
    const git = await projects.worktreeOf(agent);
    const locks = await git.list(["ls-files", "-z", "--", ":(glob)**/package-lock.json"], {
      env: { GIT_LITERAL_PATHSPECS: "0" },
    });
    if (locks.length === 0) return {};
    const isOwners = isNew && await isAtDefaultBranch(git);

    const folder = shimFolder(agent);
    await discard(folder);
    for (const path of [folder, reportsIn(folder)]) await Deno.mkdir(path);
    writeWhole(`${folder}/npm`, shimText({ folder, pond }), 0o700);
    const { repo } = agent.record;
    const isAnotherKeeping = running.entries()
      .some(([{ record }, offer]) => record.repo === repo && offer.room > 0);
    const offer = store.open(repo, { mayKeep: isOwners && !isAnotherKeeping });
    running.set(agent, offer);
    return { PATH: `${folder}:${env.PATH}`, [OFFER_VARIABLE]: JSON.stringify(offer) };
  }

  async function takeReports(agent: Agent, offer: Offer): Promise<void> {
    const reports = reportsIn(shimFolder(agent));
    const files = await Array.fromAsync(Deno.readDir(reports)).catch(() => []);
    for (const { name } of files.slice(0, MAX_REPORTS)) {
      const { did, set } = Report.safeParse(smallJson(`${reports}/${name}`)).data ?? {};
      if (!did || !set) continue;
      if (did === "kept") {
        if (offer.room === 0) continue;
        store.add(agent.record.repo, set);
      } else if (did === "reused") store.noteUse(set);
      else store.drop(set);
      if (did === "lost") agent.warn(NEWS[did]);
      else feed.add(agent.id, "status", NEWS[did]);
    }
    await discard(reports);
  }

  return {
    commands: {},
    hooks: {
      // Without an offer the command installs everything, so a failure must not stop it.
      setupVariables: (agent, setup) =>
        offerTo(agent, setup).catch((error) => {
          agent.warn(`${NO_OFFER} ${failureOf(error).message}`);
          return {};
        }),
      async setupEnded(agent) {
        const offer = running.get(agent);
        if (!offer) return;
        await takeReports(agent, offer);
        running.delete(agent);
        store.close(offer);
      },
      deleting: (agent) => discard(shimFolder(agent)),
      projectRemoved: (repo) => store.dropProject(repo),
      daemonStarting: () => store.tidy(),
      daemonStopping: () => store.stop(),
    },
  } satisfies Feature;
}

/** On any other commit, the setup command may run what an agent or a stranger wrote. */
async function isAtDefaultBranch(git: Git): Promise<boolean> {
  const [head, { commit, branch }, remotes] = await Promise.all([
    commitOf(git, "HEAD"),
    defaultBranch(git),
    remotesOf(git),
  ]);
  if (head === commit) return true;
  const shared = remotes && await commitOf(git, `refs/remotes/${remotes.base}/${branch}`);
  return head !== null && head === shared;
}
