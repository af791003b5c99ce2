import { existsSync } from "node:fs";
import * as z from "zod";
import { Refusal } from "../../base/refusal.ts";
import { InnerPath, Prompt } from "../../base/text/checked.ts";
import { failureOf } from "../../protocol/answer.ts";
import { parseArguments } from "../../protocol/messages.ts";
import { requireFreeName } from "../git/branch_name.ts";
import { Fetches } from "../git/fetches.ts";
import type { Git } from "../git/git.ts";
import { advanceBranch } from "../git/merge.ts";
import { type Project, projectName } from "../git/project.ts";
import { defaultBranch, localBranches } from "../git/repository.ts";
import { createBranch, setUpstream } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";
import { storedForm } from "../store/agent_records.ts";
import type { Size } from "../terminal/types.ts";
import { groupFolder } from "../worktrees/group_folder.ts";
import { issuePrompt } from "../worktrees/issue_prompt.ts";
import { freePortBlock } from "../worktrees/port_blocks.ts";
import { type Source, type StartingPoint, startingPointOf } from "../worktrees/sources.ts";
import type { Agent } from "./agent.ts";
import { askAboutPrograms } from "./allow_programs.ts";
import type { Attachment } from "./attachments.ts";
import { checkChoices, type Chooser, type Chosen, sealChoices, settleChoices } from "./choices.ts";
import type { LifecycleHost } from "./host.ts";
import { freeName, slugOf, titleFrom } from "./names.ts";
import { readyToStart, startAgent } from "./start.ts";
import { withNothingRunning } from "./stop.ts";
import { undoAgent, undoBranch } from "./undo_create.ts";
import { withMentions } from "./uploads.ts";

export interface Creation extends Source, Chooser {
  repo: string;
  title?: string;
  base?: string;
  /** For its new branch. */
  name?: string;
  prompt?: string;
  files?: Attachment[];
  size?: Size;
  repoSettings?: boolean;
  setup?: false;
  /** Starts it on someone else's code, which must have been fetched. */
  foreignCommit?: string;
  /** Starts it where another agent was. `beforeStart` may then change its files. */
  copyOf?: Pick<StartingPoint, "commit" | "base" | "startCommit">;
  /** Whether such a copy still holds nothing else, so that a start that fails can take it back. */
  isMereCopy?(agent: Agent): Promise<boolean>;
  /** Leaves out the included files and setup, as for someone else's code. */
  withoutSetup?: boolean;
  /** A friend's task, which is contained as someone else's code is. */
  isFriends?: boolean;
  isOwnersPrompt?: boolean;
  beforeStart?(agent: Agent): Promise<void>;
}

/** Makes a branch and its worktree, and starts its CLI there. A failure leaves nothing. */
export async function createAgent(
  host: LifecycleHost,
  request: Creation,
): Promise<Agent> {
  const { projects, agents } = host;
  const described = await projects.describe(request.repo);
  const project = { ...described, git: await askAboutPrograms(host, described.git, request.asker) };
  const { git, folder: repo, remotes } = project;
  const usualCli = host.clis.stored(projects.defaults(repo).cli);
  const cli = request.cli ? host.clis.named(request.cli) : usualCli;
  checkChoices(cli, request);
  const fetches = new Fetches(git);
  const [remoteBranches] = await Promise.all([
    remotes ? fetches.names(remotes.push) : [],
    remotes && fetches.followDefault(remotes.base),
    readyToStart(host, cli),
  ]);
  const [{ name }, defaultBase] = await Promise.all([
    defaultBranch(git),
    defaultBranch(git, { isOwners: true }),
  ]);
  const from: StartingPoint = request.copyOf ?? await startingPointOf(project, fetches, {
    ...request,
    adopt: request.adopt && projects.expandHome(request.adopt),
    defaultBase: name,
  });
  if (request.name && from.branch) throw refusal("name-with-source");
  const whole = withMentions(request.prompt ?? "", request.files ?? [], cli);
  const prompt = from.issue ? issuePrompt(from.issue, whole) : whole.trim() ? whole : undefined;
  parseArguments(z.object({ prompt: Prompt.optional() }), { prompt });
  const title = request.title ?? titleFrom(from.title ?? request.prompt);
  const isForeign = from.isForeign || request.withoutSetup;
  const isStrangers = Boolean(isForeign || request.isFriends || from.issue?.isStrangers);
  const chosen = await settleChoices(host, request, { cli, repo, title, isStrangers });
  const agent = await agents.registering.run(() =>
    register(host, {
      project,
      from: { ...from, isForeign },
      title,
      name: request.name,
      prompt,
      remoteBranches,
      chosen,
    })
  );

  const wasListed = projects.repos.includes(repo);
  try {
    agent.checkout = git.folder;
    if (!request.title && !from.title) agent.save({ isTitleDraft: 1 });
    if (prompt) {
      agent.firstPrompt = {
        text: prompt,
        isOwners: !from.issue && Boolean(request.isOwnersPrompt),
      };
    }
    for (const warning of fetches.warnings) agent.warn(warning);
    if (from.isForeign) {
      agent.warn(
        "This code is someone else's, so setup was left out. Run it once you have read the changes.",
      );
    }
    projects.add(repo);
    await sealChoices(host, agent, chosen);
    await request.beforeStart?.(agent);
    const made = request.copyOf ? undefined : { project: git, defaultBase };
    await startAgent(host, agent, { ...request, made, keepsWarnings: true });
    return agent;
  } catch (error) {
    // Why it could not start matters more than why it could not be taken back.
    await withNothingRunning(host, agent, () => undoAgent(host, agent, { ...request, git, from }))
      .catch(() => {});
    if (agents.has(agent)) {
      throw new Refusal(
        failureOf(error),
        `The agent ${agent.id} did not start, and was kept since its worktree may hold work.`,
      );
    }
    if (!wasListed && !agents.all.some(({ record }) => record.repo === repo)) projects.remove(repo);
    throw error;
  }
}

/** The record comes before the worktree, so that a crash leaves an agent that can be resumed. */
async function register(
  { home, agents, loginShell }: LifecycleHost,
  { project, from, title, name, prompt, remoteBranches, chosen }: {
    project: Project;
    from: StartingPoint;
    title: string;
    name?: string;
    prompt?: string;
    remoteBranches: string[];
    chosen: Chosen;
  },
): Promise<Agent> {
  const group = groupFolder(
    home,
    slugOf(projectName(project.folder), "project"),
    loginShell.starter,
  );
  const branches = [...await localBranches(project.git), ...remoteBranches];
  if (agents.all.some(({ worktree }) => worktree === from.adopted)) {
    throw refusal("not-adoptable");
  }
  const folders = new Set(agents.all.map(({ record }) => record.folder));
  const isTaken = (name: string) =>
    folders.has(`${group}/${name}`) || existsSync(`${home.worktrees}/${group}/${name}`);
  const free = freeName(slugOf(title, "agent"), { branches, isTaken });
  if (name) requireFreeName(name, branches);
  const branch = from.branch?.name ?? name ?? free.branch;
  const port = freePortBlock(new Set(agents.all.map(({ record }) => record.port)));

  // The branch comes before the record, which would be of no use without it.
  await placeBranch(project.git, branch, from);
  try {
    if (from.branch?.tracks) await setUpstream(project.git, branch, from.branch.tracks);
    const agent = agents.add({
      title,
      repo: project.folder,
      folder: `${group}/${free.name}`,
      subfolder: InnerPath.safeParse(project.subfolder).data ?? null,
      adopted: from.adopted ?? null,
      branch,
      madeBranch: from.branch ? null : branch,
      base: from.base,
      startCommit: from.startCommit,
      cli: chosen.cli,
      model: chosen.model,
      effort: chosen.effort,
      mode: chosen.mode ?? null,
      contained: chosen.contained ? 1 : 0,
      pullRequest: storedForm(from.pullRequest),
      forkPull: from.pullRequest && !from.branch ? from.pullRequest.number : null,
      issue: from.issue?.number ?? null,
      prompt: prompt ?? null,
      port,
      setupDue: from.adopted || from.isForeign ? 0 : 1,
      isForeign: from.isForeign ? 1 : 0,
    });
    agent.setStatus({ status: "starting", reason: null });
    return agent;
  } catch (error) {
    await undoBranch(project.git, branch, from);
    throw error;
  }
}

async function placeBranch(git: Git, name: string, { branch, commit }: StartingPoint) {
  if (!branch || branch.tracks) await createBranch(git, name, commit);
  else if (branch.was) await advanceBranch(git, { branch: name, from: branch.was, to: commit });
}
