/** Which commits were made on this computer. Anyone can claim an author, so the reflogs decide. */
import type { Git } from "./git.ts";
import { OWN_MERGE } from "./merge.ts";
import type { Commits } from "./position.ts";

const MAX_COMMITS_SEARCHED = 10_000;
const MAX_REFLOG_ENTRIES = 100_000;
const MAX_KNOWN_ANCESTORS = 50;
const MAX_COMMITS_LISTED = 100;
const MAX_SUBJECT_LENGTH = 200;

const WRITTEN = new RegExp(
  `^(commit( \\((initial|merge)\\))?: |revert: |(merge|pull)[^:]*: Merge made|${OWN_MERGE})`,
);
/** These copy a commit, which may have been anyone's. */
const COPIED =
  /^(commit \([\w-]+\)|cherry-pick|am|(rebase|pull)[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)): (?!fast-forward$)/;

export interface Others extends Commits {
  /** Those that none of the rest descends from. */
  tips: string[];
}

/** The commits that a branch has pointed at. The ones between may have been undone unseen. */
export async function pastTips(git: Git, branch: string): Promise<string[]> {
  const most = `--max-count=${MAX_COMMITS_SEARCHED}`;
  const text = await git.ask([
    "rev-list",
    "--walk-reflogs",
    most,
    "--end-of-options",
    branch,
    "--",
  ]);
  return text ? text.split("\n") : [];
}

/** The newest of `known` that `commits` are, or descend from. */
export async function newestAmong(git: Git, commits: string[], known: string[]): Promise<string[]> {
  if (known.length === 0) return [];
  const wanted = new Set(known);
  const history = await git.text(["rev-list", `-${MAX_COMMITS_SEARCHED}`, ...commits, "--"]);
  return newest(git, history.split("\n").filter((id) => wanted.has(id)));
}

async function newest(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length < 2) return commits;
  const args = ["merge-base", "--independent", ...commits.slice(0, MAX_KNOWN_ANCESTORS)];
  return (await git.text(args)).split("\n");
}

/** The commits that `commits` have beyond `without` and that were not made here. Null if none. */
export async function othersCommits(
  git: Git,
  commits: string[],
  without: string[],
): Promise<Others | null> {
  const format = "--format=%H%n%h%n%ae%n%ce%n%s";
  const range = [`-${MAX_COMMITS_SEARCHED}`, ...commits, "--not", ...without, "--"];
  const all = (await git.list(["log", "-z", format, ...range])).map((entry) => entry.split("\n"));
  if (all.length === 0) return null;
  const reflogs = await git.ask(
    ["log", "--walk-reflogs", "--all", `-${MAX_REFLOG_ENTRIES}`, "--format=%H %gs"],
  );
  const [written, copied] = [WRITTEN, COPIED].map((pattern) =>
    new Set(
      (reflogs ?? "").split("\n").flatMap((line) => {
        const space = line.indexOf(" ");
        return pattern.test(line.slice(space + 1)) ? line.slice(0, space) : [];
      }),
    )
  );
  const others = all.filter(([id, , author, committer], index) =>
    // What lies beyond the limit is unknown, so the last one stands for it.
    index === MAX_COMMITS_SEARCHED - 1 ||
    !(written.has(id) || (copied.has(id) && author === committer))
  );
  if (others.length === 0) return null;
  const listed = others.slice(0, MAX_COMMITS_LISTED);
  return {
    commits: listed.map(([, id, author, , subject = ""]) => ({
      id,
      subject: `${author}: ${subject}`.slice(0, MAX_SUBJECT_LENGTH),
    })),
    moreCommits: others.length - listed.length,
    tips: await newest(git, others.map(([id]) => id)),
  };
}
