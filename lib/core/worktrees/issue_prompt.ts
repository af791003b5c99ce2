import { MAX_PROMPT_BYTES } from "../../base/limits.ts";
import { cleanLine, cleanMarkdown, cutTo, fenced, fenceNote } from "../../base/text/outside.ts";
import type { Issue } from "../git/github.ts";
import { refusal } from "../refusals.ts";

/** Even with every character three bytes long, that leaves room for the owner's own words. */
const MAX_ISSUE_LENGTH = 30_000;

/** The owner's words come first, and the issue after them as outside text. */
export function issuePrompt(issue: Issue & { number: number }, own?: string): string {
  const prompt = [
    own?.trim() ? own : `Work on issue ${issue.number} of this repository.`,
    fenceNote(`Issue ${issue.number}, from GitHub,`),
    fenced(cleanLine(issue.title), cutTo(MAX_ISSUE_LENGTH, cleanMarkdown(issue.body))),
    "That was the whole issue.",
  ].join("\n\n");
  if (new TextEncoder().encode(prompt).length > MAX_PROMPT_BYTES) throw refusal("issue-too-long");
  return prompt;
}
