import type { PullRequestPreview } from "../ipc/protocol.ts";
import { Refusal } from "../refusals.ts";
import type { Git } from "./git.ts";
import { commitOf, defaultRemote } from "./repository.ts";

const MAX_COMMITS_LISTED = 100;
const MAX_SUBJECT_LENGTH = 200;

/** What a pull request from `branch` would hold. It reads only, and contacts no remote. */
export async function previewPullRequest(
  git: Git,
  { title, branch, base }: { title: string; branch: string; base: string },
): Promise<PullRequestPreview> {
  const [from, to, remote] = await Promise.all([
    commitOf(git, base),
    commitOf(git, `refs/heads/${branch}`),
    defaultRemote(git),
  ]);
  if (!from) throw new Refusal("no-base");
  if (!to) throw new Refusal("branch-gone");
  const range = `${from}..${to}`;
  const [count, lines] = await Promise.all([
    git.text(["rev-list", "--count", range]),
    git.list(["log", "-z", "--format=%h %s", `--max-count=${MAX_COMMITS_LISTED}`, range]),
  ]);
  const commits = lines.map((line) => ({
    id: line.slice(0, line.indexOf(" ")),
    subject: line.slice(line.indexOf(" ") + 1).slice(0, MAX_SUBJECT_LENGTH),
  }));
  return {
    title,
    branch,
    base: remote && base.startsWith(`${remote}/`) ? base.slice(remote.length + 1) : base,
    remote,
    commits,
    moreCommits: Number(count) - commits.length,
  };
}
