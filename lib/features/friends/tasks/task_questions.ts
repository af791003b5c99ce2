/** The sheets about tasks. */
import { type Arrival, arrivalFacts } from "../../../core/agents/arrival.ts";
import type { Commits } from "../../../core/git/position.ts";
import { block, commitList, line, list } from "../../../core/sheets/facts.ts";
import type { Named, Question } from "../../../core/sheets/sheets.ts";
import type { Task } from "../api.ts";
import type { KnownGroup } from "./friends.ts";
import { CARD_SECONDS } from "./limits.ts";

export function takeQuestion(
  group: KnownGroup,
  { task, repo, prompt, sensitive }: {
    task: Task;
    repo: string;
    prompt: string;
    sensitive: string[];
  },
): Question {
  const author = group.members.find(({ id }) => id === task.author)?.name ?? "A former member";
  const doubt = task.doubtful
    ? " Part of the group's history went missing, so someone may have taken or cancelled it."
    : "";
  return {
    agent: null,
    title: "Take this task?",
    body:
      `Your own agent starts in a new worktree, on your Claude sign-in and in manual permission mode, with exactly this prompt.${doubt}`,
    facts: [
      line("From", task.byAgent ? `${author}, written by their agent` : author),
      line("Project", repo),
      ...(task.from ? [line("Starts from their branch", task.from.branch)] : []),
      ...list("That branch changes these settings, which you will be asked about", sensitive),
      block("Prompt", prompt),
    ],
    grants: [{ id: "take", label: "Take" }],
    denyLabel: "Cancel",
  };
}

export function postCard(
  agent: Named,
  post: { group: string; project: string; title: string; body: string },
): Question {
  return {
    agent: agent.id,
    title: "Post this agent's task?",
    body: "Everyone in the group will be able to read it.",
    facts: [
      line("Agent", agent.title),
      line("Group", post.group),
      line("Project", post.project),
      line("Title", post.title),
      block("Task", post.body),
    ],
    grants: [{ id: "post", label: "Post" }],
    denyLabel: "Discard",
    inInbox: true,
    seconds: CARD_SECONDS,
  };
}

export function fastForwardQuestion(
  agent: Named,
  { branch, commits, arrival }: { branch: string; commits: Commits; arrival: Arrival },
): Question {
  return {
    agent: agent.id,
    title: "Bring in your friend's commits?",
    body:
      "The agent's branch and files move forward to them. They change no Claude Code settings, but they are someone else's code.",
    facts: [line("Branch", branch), ...commitList(commits), ...arrivalFacts(arrival)],
    grants: [{ id: "forward", label: "Fast-forward" }],
    denyLabel: "Cancel",
  };
}
