/** Every question that Pond asks the owner. Outside text goes only into `facts`. */
import type { Sheet } from "../ipc/protocol.ts";
import type { SensitiveChanges } from "../sensitive/changes.ts";
import type { Question } from "./sheets.ts";

const MAX_PATHS_LISTED = 200;

type Fact = Sheet["facts"][number];
type Named = { id: string; title: string };

const line = (label: string, text: string): Fact => ({ label, text, form: "line" });

export function shellAccessQuestion(
  agent: Named,
  { session, wants }: { session: number; wants: string },
): Question {
  return {
    agent: agent.id,
    title: "Let a shell control your agents?",
    body:
      "A program outside Pond wants an agent that it did not start. Allow it only if you have just run a pond command yourself: an agent could be behind it. That terminal session can then read, prompt and stop every agent, until it or the daemon ends.",
    facts: [
      line("It asks to", wants),
      line("Agent", agent.title),
      line("Session", String(session)),
    ],
    grants: [{ id: "allow", label: "Allow this shell" }],
    denyLabel: "Don't allow",
  };
}

export function newAgentQuestion(
  asker: Named,
  wanted: { repo: string; title?: string; base?: string; prompt?: string; repoSettings?: boolean },
): Question {
  return {
    agent: asker.id,
    title: "Let this agent start another?",
    body: "The new agent gets its own worktree and uses your Claude sign-in.",
    facts: [
      line("Asked by", asker.title),
      line("Folder", wanted.repo),
      ...(wanted.title ? [line("Title", wanted.title)] : []),
      ...(wanted.base ? [line("Base", wanted.base)] : []),
      ...(wanted.repoSettings === false ? [line("The repository's settings", "Left out")] : []),
      ...(wanted.prompt ? [{ label: "Prompt", text: wanted.prompt, form: "block" } as const] : []),
    ],
    grants: [{ id: "start", label: "Start the agent" }],
    denyLabel: "Don't start",
  };
}

export function repoSettingsQuestion(
  agent: Named,
  { shown, notShown, branch }: SensitiveChanges & { branch: string },
): Question {
  const more = notShown.length - MAX_PATHS_LISTED;
  const unseen = [
    ...notShown.slice(0, MAX_PATHS_LISTED),
    ...(more > 0 ? [`and ${more} more`] : []),
  ];
  return {
    agent: agent.id,
    title: "Use this tree's changed settings?",
    body:
      "These files can run commands and steer the agent, and they differ from the project's default branch. Without the repository's settings, Claude Code loads only your own: none of the repository's hooks, MCP servers, skills or CLAUDE.md.",
    facts: [
      line("Agent", agent.title),
      line("Compared with", branch),
      ...(unseen.length
        ? [{ label: "Changed, but not shown", text: unseen.join("\n"), form: "block" } as const]
        : []),
      ...shown.flatMap(({ path, diff }): Fact[] => [
        line("File", path),
        { label: "Change", text: diff, form: "diff" },
      ]),
    ],
    grants: [
      { id: "without", label: "Start without them" },
      { id: "with", label: "Start with them" },
    ],
    denyLabel: "Don't start",
  };
}
