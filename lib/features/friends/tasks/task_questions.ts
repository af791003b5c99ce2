/** The sheets about tasks. */
import { type Arrival, arrivalFacts } from "../../../core/agents/arrival.ts";
import type { Commits } from "../../../core/git/position.ts";
import { block, commitList, type Fact, line, list } from "../../../core/sheets/facts.ts";
import type { Named, Question } from "../../../core/sheets/sheets.ts";
import type { Task } from "../api.ts";
import { type KnownGroup, nameIn } from "./group.ts";
import { CARD_SECONDS } from "./limits.ts";

export interface Setup {
  files: string[];
  command: string | null;
}

const SECRETS =
  "These can hold secrets, which someone else's text could lead the agent to give away.";

const SECRET_VARIABLES = "those that look like secrets and are not for its own sign-in";

function setupFacts({ files, command }: Setup): Fact[] {
  return [...list("Included files", files), ...command ? [block("Setup command", command)] : []];
}

export function takeQuestion(
  group: KnownGroup,
  { task, repo, prompt, sensitive, setup, reports }: {
    task: Task;
    repo: string;
    prompt: string;
    sensitive: string[];
    setup: Setup | null;
    reports: boolean;
  },
): Question {
  const author = nameIn(group, task.author);
  // Setup would run their code before the owner has read it.
  const offered = task.from ? null : setup;
  const body = [
    "Your own agent starts in a new worktree, on your own sign-in and in manual permission mode, with exactly this prompt.",
    reports
      ? "Everyone in the group sees that you took it, and reads the agent's progress and summary."
      : "Everyone in the group sees that you took it.",
    setup && !offered && "It gets no included files, and setup does not run.",
    offered
      ? `It gets your shell's variables, but only “Take with setup” gives it ${SECRET_VARIABLES}, your included files and setup. ${SECRETS}`
      : `It gets your shell's variables, except ${SECRET_VARIABLES}.`,
    task.doubtful &&
    "Part of the group's history went missing, so someone may have taken or cancelled it.",
  ];
  return {
    agent: null,
    title: "Take this task?",
    body: body.filter(Boolean).join(" "),
    facts: [
      line("From", task.byAgent ? `${author}, written by their agent` : author),
      line("Group", group.name),
      line("Project", repo),
      ...(task.from ? [line("Starts from their branch", task.from.branch)] : []),
      ...list("That branch changes these settings, which you will be asked about", sensitive),
      block("Prompt", prompt),
      ...offered ? setupFacts(offered) : [],
    ],
    grants: [
      { id: "take", label: "Take" },
      ...offered ? [{ id: "take-with-setup", label: "Take with setup" }] : [],
    ],
    denyLabel: "Cancel",
  };
}

export function setupQuestion(agent: Named, setup: Setup): Question {
  return {
    agent: agent.id,
    title: "Give this agent your included files and setup?",
    body:
      `This agent works on someone else's task or code, and the group may read what it reports. Setup runs that code as you. With them it also gets your shell's secret-looking variables. What you give it now, it keeps. ${SECRETS}`,
    facts: [line("Agent", agent.title), ...setupFacts(setup)],
    grants: [
      { id: "without", label: "Start without them" },
      { id: "with", label: "Start with them" },
    ],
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
      "The agent's branch and files move forward to them. They change no settings of an agent, but they are someone else's code, which this agent, its setup and its run command may then run beside your included files.",
    facts: [line("Branch", branch), ...commitList(commits), ...arrivalFacts(arrival)],
    grants: [{ id: "forward", label: "Fast-forward" }],
    denyLabel: "Cancel",
  };
}
