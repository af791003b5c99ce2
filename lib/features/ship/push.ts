/** The one place that pushes. */
import { ObjectId, RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { type AgentLogin, loginOf } from "../../core/agents/from_checkout.ts";
import { withoutCredentials } from "../../core/git/address.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import { withDropped } from "../../core/git/dropped.ts";
import { Fetches } from "../../core/git/fetches.ts";
import { type Git, REMOTE_CAUSES } from "../../core/git/git.ts";
import { GitHub } from "../../core/git/github.ts";
import { listCommits } from "../../core/git/position.ts";
import { remotesOf, tracksEveryBranch } from "../../core/git/remote.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { commitOf, defaultBranch } from "../../core/git/repository.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { Environment } from "../../os/platform/system.ts";
import { failureOf } from "../../protocol/answer.ts";
import { checkCommits } from "./filter_guard.ts";
import type { ShipHost } from "./host.ts";
import { WITH_HOOKS } from "./local.ts";
import { type Programs, programsFor } from "./programs.ts";
import { pushQuestion } from "./questions.ts";
import { refusal, REFUSALS } from "./refusals.ts";

const BASE_TIMEOUT_MS = 10_000;

/**
 * Pushes the commit that the sheet showed, and opens a draft pull request if there is none.
 * Resolves with why none was opened, if the push succeeded and that did not.
 */
export async function pushAndDraft(
  host: ShipHost,
  agent: Agent,
  { title, body, asker }: { title: string; body: string; asker: Asker },
): Promise<string | null> {
  // The sheet goes by what the base has now. A remote that is away fails the push itself.
  await renewBase(await host.projects.worktreeOf(agent), agent.record.base, BASE_TIMEOUT_MS)
    .catch(() => {});
  const position = await host.projects.onBranch(agent);
  const { git, branch, base, head, others, remote, baseRemote } = position;
  if (!remote) throw refusal("no-remote");
  const defaultName = (await defaultBranch(await host.projects.of(agent))).branch;
  if (branch === base || branch === defaultName) throw refusal("push-base");
  // A base that was never pushed, or has been deleted there, cannot take a pull request.
  const theirs = (await remotesOf(git))!.base;
  const isBaseThere = baseRemote &&
    (base === defaultName || await new Fetches(git).has(theirs, base));
  const into = isBaseThere ? base : defaultName;
  // The owner's own unpushed commits on the base leave with the branch, so they are listed too.
  const theirBase = await commitOf(git, `refs/remotes/${theirs}/${into}`);
  const without = theirBase ? [theirBase] : others;
  const commits = await listCommits(git, head, without);
  if (commits.commits.length === 0) throw refusal("nothing-to-ship");
  const unfiltered = await checkCommits(git, {
    head,
    without: [`--remotes=${remote}`, `--remotes=${theirs}`],
  });

  const login = await loginOf(host, agent);
  const [destination, uncommitted, github] = await Promise.all([
    destinationOf(host, agent, { git, remote, login }),
    uncommittedFiles(git, host.home.scratch),
    GitHub.of(git),
  ]);
  const isOpen = async () => ["draft", "open"].includes((await github?.find(branch))?.state ?? "");
  const wantsDraft = github && !await isOpen().catch(() => false);
  await host.sheets.ask(
    pushQuestion(agent.record, {
      remote,
      address: withoutCredentials(destination.address),
      branch,
      commit: head,
      title,
      draftIn: wantsDraft ? `${github.slug}, branch ${into}` : null,
      ...await withDropped(git, position, commits, without),
      uncommitted,
      unfiltered,
      programs: destination.programs,
    }),
    asker,
  );

  const now = await host.projects.worktreeOf(agent);
  if (
    JSON.stringify(await destinationOf(host, agent, { git: now, remote, login })) !==
      JSON.stringify(destination)
  ) {
    throw refusal("changed-meanwhile");
  }
  await destination.programs.noteRun();
  await push(now, { remote, branch, commit: head, env: destination.programs.env });
  agent.observe({ branch });
  if (!github) return refusal("not-github").message;
  if (!wantsDraft) return null;
  return github.createDraft({ branch, base: into, title, body }).then(
    () => null,
    (error) => failureOf(error).message,
  );
}

/** Where git would push, after every rewriting of the address, and what it would run. */
async function destinationOf(
  host: ShipHost,
  agent: Agent,
  { git, remote, login }: { git: Git; remote: string; login: AgentLogin },
): Promise<{ address: string; programs: Programs }> {
  const [address, another] =
    (await git.text(["remote", "get-url", "--push", "--all", "--", remote])).split("\n");
  if (another !== undefined) throw refusal("push-addresses");
  return { address, programs: await programsFor(host, agent, { git, login, action: "push" }) };
}

/** The refspec is a commit's id and one branch, so it has no room for a + or a pattern. */
async function push(
  git: Git,
  { remote, branch, commit, env }: {
    remote: string;
    branch: string;
    commit: string;
    env: Environment;
  },
): Promise<void> {
  const refspec = `${ObjectId.parse(commit)}:refs/heads/${RefName.parse(branch)}`;
  const narrow = ["--no-follow-tags", "--recurse-submodules=no", "--receive-pack=git-receive-pack"];
  await git.text(["push", ...narrow, "--", remote, refspec], {
    ...WITH_HOOKS,
    env,
    // An empty value clears the options that would be sent to the server.
    config: [[`remote.${remote}.mirror`, "false"], ["push.pushOption", ""]],
    causes: [
      [/\[rejected\].*\((non-fast-forward|fetch first)\)/, REFUSALS["push-diverged"]],
      [/\[remote rejected\]/, REFUSALS["push-declined"]],
      ...REMOTE_CAUSES,
    ],
    otherwise: REFUSALS["push-failed"],
  });
  if (!tracksEveryBranch(git, remote)) {
    await git.ask(["update-ref", `refs/remotes/${remote}/${branch}`, commit]);
  }
}
