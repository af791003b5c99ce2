/** What a pull request says when neither the agent nor the owner has written it. */
import { MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH } from "../../base/limits.ts";
import { clean, cleanLine } from "../../base/text/outside.ts";
import type { Git } from "../../core/git/git.ts";
import type { Position } from "../../core/git/position.ts";
import type { AgentRecord } from "../../core/store/agent_records.ts";

const MAX_COMMITS_DESCRIBED = 100;
const MAX_TEMPLATE_BYTES = 50_000;
/** In the order in which GitHub looks. */
const TEMPLATE_FOLDERS = [".github/", "", "docs/"];

/** The title is empty if there is no commit of the branch's own yet. */
export async function describeWork(
  git: Git,
  { head, others }: Position,
  { issue, landed }: AgentRecord,
): Promise<{ title: string; description: string }> {
  const format = ["-z", "--no-merges", `-${MAX_COMMITS_DESCRIBED}`, "--reverse", "--format=%s%n%b"];
  const earlier = landed?.split(" ").slice(0, 1) ?? [];
  const [messages, template] = await Promise.all([
    git.list(["log", "--ignore-missing", ...format, head, "--not", ...others, ...earlier, "--"]),
    templateIn(git, head),
  ]);
  const commits = messages.map((message) => message.split("\n"));
  const summary = commits.length === 1
    ? commits[0].slice(1).join("\n")
    : commits.map(([subject]) => `- ${subject}`).join("\n");
  const parts = [summary, issue ? `Closes #${issue}` : "", template].map(clean).filter(Boolean);
  return {
    title: cleanLine(commits[0]?.[0] ?? "").slice(0, MAX_TITLE_LENGTH).toWellFormed(),
    description: parts.join("\n\n").slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
  };
}

/** Adds the line that closes the agent's issue, unless the description speaks of that issue. */
export function withIssue(description: string, { issue }: AgentRecord): string {
  if (!issue || new RegExp(`(#|/issues/)${issue}\\b`).test(description)) return description;
  const whole = `${description}\n\nCloses #${issue}`;
  return whole.length > MAX_DESCRIPTION_LENGTH ? description : whole;
}

/** It is read from the commit, so that no link can lead out of the repository. */
async function templateIn(git: Git, commit: string): Promise<string> {
  const folders = TEMPLATE_FOLDERS.map((folder) => folder || ".");
  const listing = await git.list(["ls-tree", "-z", "--long", commit, "--", ...folders]);
  const files = listing.flatMap((entry) => {
    const [, blob, size, folder] =
      entry.match(/^100\d+ blob (\w+) +(\d+)\t(.*\/|)pull_request_template(\.md|\.txt)?$/i) ?? [];
    return blob && Number(size) <= MAX_TEMPLATE_BYTES ? { blob, folder } : [];
  });
  const [found] = TEMPLATE_FOLDERS.flatMap((name) => files.filter(({ folder }) => folder === name));
  return found ? git.text(["cat-file", "blob", found.blob]) : "";
}
