/** The questions about agents and their work. Outside text goes only into `facts`. */
import type { Whereabouts } from "../callers/whereabouts.ts";
import type { Others } from "../git/provenance.ts";
import { isLooser, MODE_NAMES, type PermissionMode } from "../settings/permission_modes.ts";
import { block, commitList, type Fact, line, list } from "../sheets/facts.ts";
import type { Named, Question } from "../sheets/sheets.ts";
import type { Source } from "../worktrees/sources.ts";
import type { AgentCli } from "./agent_cli.ts";
import { type Arrival, arrivalFacts } from "./arrival.ts";
import type { Choices } from "./views.ts";

/** `allows` is all that the answer grants, and `wants` the one that the shell asks for now. */
export function shellAccessQuestion(
  agent: Named,
  { wants, allows, programs, terminal }: Whereabouts & { wants: string; allows: string[] },
): Question {
  return {
    agent: agent.id,
    title: "Let a shell control your agents?",
    body:
      `A program outside Pond wants an agent that it did not start. Allow it only if you have just run a pond command yourself: an agent could be behind it. Every program in that terminal session can then ${
        new Intl.ListFormat("en").format(new Set(allows))
      }. That covers every agent, until the session or the daemon ends.`,
    facts: [
      line("It asks to", wants),
      line("Agent", agent.title),
      line("Terminal", terminal ?? "None: it runs in the background"),
      // A line break in a path must not pass for another program.
      ...list(
        "The program, then what started it",
        programs.map(({ pid, path }) => `${path.replaceAll("\n", " ") || "Unknown"} (pid ${pid})`),
      ),
    ],
    grants: [{ id: "allow", label: "Allow this shell" }],
    denyLabel: "Don't allow",
  };
}

export function newAgentQuestion(
  asker: Named,
  wanted: Source & Choices & {
    repo: string;
    title?: string;
    base?: string;
    name?: string;
    prompt?: string;
    repoSettings?: boolean;
  },
  cli: AgentCli,
): Question {
  return {
    agent: asker.id,
    title: "Let this agent start another?",
    body:
      `The new agent uses your ${cli.shortName} sign-in, with the browser origins of the project named here, and that project's choices where none is shown. A new worktree gets the ignored files that .worktreeinclude names, and the project's setup command runs in it.`,
    facts: [
      line("Asked by", asker.title),
      line("Folder", wanted.repo),
      ...(wanted.title ? [line("Title", wanted.title)] : []),
      ...(wanted.base ? [line("Base", wanted.base)] : []),
      ...(wanted.branch ? [line("On the branch", wanted.branch)] : []),
      ...(wanted.pullRequest ? [line("On the pull request", `#${wanted.pullRequest}`)] : []),
      ...(wanted.issue ? [line("With the text of issue", `#${wanted.issue}`)] : []),
      ...(wanted.name ? [line("On the new branch", wanted.name)] : []),
      ...(wanted.adopt ? [line("In the worktree", wanted.adopt)] : []),
      ...(wanted.cli ? [line("CLI", cli.name)] : []),
      ...(wanted.model ? [line("Model", wanted.model)] : []),
      ...(wanted.effort ? [line("Effort", wanted.effort)] : []),
      ...(wanted.mode ? [line("Mode", MODE_NAMES[wanted.mode])] : []),
      ...(wanted.contained === undefined ? [] : [containedFact(wanted.contained)]),
      ...(wanted.repoSettings === false ? [line("The repository's settings", "Left out")] : []),
      ...(wanted.prompt ? [block("Prompt", wanted.prompt)] : []),
    ],
    grants: [{ id: "start", label: "Start the agent" }],
    denyLabel: "Don't start",
  };
}

function containedFact(contained: boolean): Fact {
  return line("Contained", contained ? "Yes" : "No: its commands can reach all that you can");
}

export function looserQuestion(
  { mode, usual, isLifted, contained, repo, title, prompt }: {
    mode: PermissionMode;
    usual: PermissionMode;
    isLifted: boolean;
    contained: boolean;
    repo: string;
    title: string;
    prompt?: string;
  },
  cli: AgentCli,
): Question {
  return {
    agent: null,
    title: "Give a new agent more than its project allows?",
    body: [
      "Allow it only if you have just asked for this yourself: an agent could be behind it.",
      isLooser(mode, usual) &&
      `${cli.name} would ask you less than in ${MODE_NAMES[usual]}, the project's mode.`,
      isLifted && "It would have been contained.",
      "This holds for the one agent, also when it is resumed.",
    ].filter(Boolean).join(" "),
    facts: [
      line("Project", repo),
      line("Title", title),
      line("Mode", MODE_NAMES[mode]),
      containedFact(contained),
      ...(prompt ? [block("Prompt", prompt)] : []),
    ],
    grants: [{ id: "start", label: "Start the agent" }],
    denyLabel: "Don't start",
  };
}

/** A setup command that is about to run, and the commits of others that could steer it. */
export interface SetupOnOthers {
  command: string;
  others: Others;
}

export function setupQuestion(agent: Named, { command, others }: SetupOnOthers): Question {
  return {
    agent: agent.id,
    title: "Run setup on others' code?",
    body:
      "The project's setup command is about to run, and this tree has commits that were not made here. Those can change what it does.",
    facts: [
      line("Agent", agent.title),
      block("Setup runs", command),
      ...commitList(others, "Commits not made here"),
    ],
    grants: [
      { id: "without", label: "Start without setup" },
      { id: "with", label: "Run setup" },
    ],
    denyLabel: "Don't start",
  };
}

export function repoSettingsQuestion(
  agent: Named,
  { setup, ...arrival }: Arrival & { branch: string; setup: SetupOnOthers | null },
  cli: AgentCli,
): Question {
  const why = arrival.changes
    ? "These files can run commands and steer the agent, and they differ from the project's default branch."
    : "The project's settings run commands, and this tree has commits that were not made here. Those can change what the commands do.";
  return {
    agent: agent.id,
    title: arrival.changes
      ? "Use this tree's changed settings?"
      : "Run the project's commands on others' code?",
    body:
      `${why} Without the repository's settings, ${cli.name} loads only your own: none of the repository's hooks, MCP servers, skills or ${cli.steering.instructions}.${
        setup
          ? " The setup command would run on others' commits too, and is left out with them."
          : ""
      }`,
    facts: [
      line("Agent", agent.title),
      line("Compared with", arrival.branch),
      ...(setup ? [block("Setup runs", setup.command)] : []),
      ...(setup && !(arrival.others && arrival.commands.length > 0)
        ? commitList(setup.others, "Commits not made here")
        : []),
      ...arrivalFacts(arrival),
    ],
    grants: [
      { id: "without", label: "Start without them" },
      { id: "with", label: "Start with them" },
    ],
    denyLabel: "Don't start",
  };
}
