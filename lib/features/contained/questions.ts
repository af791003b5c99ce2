import { line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";

export function registriesQuestion(agent: Named & { repo: string }, origins: string[]): Question {
  return {
    agent: agent.id,
    title: "Let contained agents reach this project's registries?",
    body: "The project's lock files and settings name these hosts. A contained agent needs them " +
      "to install packages, and could also send them anything that it can read. " +
      "This covers all of the project's agents, until you revoke it.",
    facts: [line("Agent", agent.title), line("Project", agent.repo), ...list("Hosts", origins)],
    grants: [{ id: "project", label: "Allow for project" }],
    denyLabel: "Don't allow",
  };
}

export function weakerQuestion(agent: Named & { repo: string }): Question {
  return {
    agent: agent.id,
    title: "Contain this project's agents with a weaker sandbox?",
    body: "bubblewrap does not work here, and nono on Linux cannot protect a file inside the " +
      "worktree. A command could change files there that git or another program later runs with " +
      "all of your access. That stops mistakes, but not hostile code. `pond doctor` says how to " +
      "get bubblewrap working.",
    facts: [line("Agent", agent.title), line("Project", agent.repo)],
    grants: [{ id: "project", label: "Accept for project" }],
    denyLabel: "Don't start",
  };
}
