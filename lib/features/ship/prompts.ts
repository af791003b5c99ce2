/** What Pond says to an agent about shipping. Only the fenced parts come from outside. */
import { clean, fenced, fenceNote } from "../../base/text/outside.ts";
import { quoted } from "../../core/agents/quoted.ts";
import type { Check } from "./api.ts";

/** Even at three bytes a character, that fits in a prompt. */
const MAX_FENCED_LENGTH = 30_000;

export const PROPOSAL_PROMPT =
  "Please propose how to ship your work on this branch: call Pond's propose_pull_request tool with a title, a branch name, a commit message for what is not yet committed, and a description. Follow the repository's conventions, and its pull request template if it has one. Do not commit or push.";

export function resolvePrompt(branches: string[]): string {
  const names = branches.map(quoted).join(" and ");
  return `This branch conflicts with ${names}. Commit your work if you have not, merge ${names} into the branch, and resolve the conflicts. Do not rebase or push.`;
}

export function outputPrompt(what: string, output: string): string {
  return [
    `Your owner tried to commit or push this work through Pond, which said: "${what}" Fix the cause in the worktree. Do not turn a check off, and do not push.`,
    fenceNote("The end of the output"),
    fenced(clean(output).slice(-MAX_FENCED_LENGTH).toWellFormed() || "(There was none.)"),
  ].join("\n\n");
}

/** The first blocks that fit. */
function fitting(blocks: string[]): string[] {
  let room = MAX_FENCED_LENGTH;
  return blocks.filter((block, index) => (room -= block.length) >= 0 || index === 0);
}

export function checksPrompt(
  number: number,
  checks: (Check & { log: string })[],
  more: number,
): string {
  const blocks = fitting(
    checks.map(({ name, url, log }) => fenced(`Check: ${name} ${url ?? ""}`, log)),
  );
  const rest = more + checks.length - blocks.length;
  return [
    `These checks fail on pull request ${number}. Find the cause and fix it. Do not push.`,
    fenceNote("Each check, with the end of its log,"),
    ...blocks,
    ...rest > 0 ? [`${rest} more fail, which \`gh pr checks ${number}\` lists.`] : [],
  ].join("\n\n");
}
