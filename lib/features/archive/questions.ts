import { line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";
import type { Losses } from "./losses.ts";

export function deleteQuestion(agent: Named, losses: Losses, cli: string): Question {
  const { folder, branch, commits, leftBehind, uncommitted, ignored, others, unchecked } = losses;
  const { unconfirmed } = losses;
  const isEmpty = [
    commits,
    unconfirmed,
    leftBehind,
    uncommitted,
    ignored,
    ...others.map(({ items }) => items),
  ]
    .every(({ length }) => length === 0);
  return {
    agent: agent.id,
    title: "Delete this agent?",
    body: unchecked
      ? "Pond could not check what this would lose, so assume that there is unsaved work. It cannot be undone."
      : isEmpty
      ? `No work would be lost. ${cli} keeps the conversation in its own history.`
      : "The work listed here is lost for good. An archived agent keeps it.",
    facts: [
      line("Agent", agent.title),
      ...(folder ? [line("Folder removed", folder)] : []),
      ...(branch ? [line("Branch deleted", branch)] : []),
      ...list("Commits on no other branch", commits),
      ...list("Pushed commits, which the remote could not be asked about", unconfirmed),
      ...list("Earlier commits that only its reflog holds", leftBehind),
      ...list("Changes not committed", uncommitted),
      ...list("Ignored files", ignored),
      ...others.flatMap(({ label, items }) => list(label, items)),
    ],
    grants: [{ id: "delete", label: "Delete" }],
    denyLabel: "Keep it",
  };
}
