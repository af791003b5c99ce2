/** The sheets about skills. */
import { line, list } from "../../core/sheets/facts.ts";
import type { Named, Question } from "../../core/sheets/sheets.ts";
import { IGNORED, type SkillInfo } from "./skill.ts";

export function skillQuestion(
  agent: Named,
  skill: SkillInfo,
  { hasChanged, hidesSecrets }: { hasChanged: boolean; hidesSecrets: boolean },
): Question {
  return {
    agent: agent.id,
    title: hasChanged ? "This skill has changed. Use it?" : "Use this skill?",
    body:
      "Its commands run in a sandbox, with no network and nothing of your home folder. It can edit this project, and read any secret that is committed or is not listed below. Review what it writes as you would a stranger's pull request. Your answer holds in every project, whenever you type its #name, until its content changes.",
    facts: [
      line("Skill", skill.name),
      line("It says", skill.description),
      line(
        "Content",
        `${skill.files} ${skill.files === 1 ? "file" : "files"}, hash ${skill.hash.slice(0, 12)}`,
      ),
      line("Agent", agent.title),
      ...(skill.compatibility ? [line("It needs", skill.compatibility)] : []),
      line("It can read", "This project, its git history, and the programs on your PATH"),
      line(
        hidesSecrets ? "Hidden from it" : "Hidden from its file tools, but not from its commands",
        "Untracked .env files and files that .worktreeinclude names, unless they are inside node_modules, .venv or site-packages, and credentials in git's config",
      ),
      ...list(
        "Its MCP servers",
        skill.servers.map(({ command, args }) => [command, ...args].join(" ")),
      ),
      ...list("Left out", skill.ignored.map((what) => IGNORED[what])),
    ],
    grants: [{ id: "use", label: "Use the skill" }],
    denyLabel: "Don't use",
  };
}

export function noSandboxQuestion(agent: Named, skill: SkillInfo, advice: string): Question {
  return {
    agent: agent.id,
    title: "Run this skill with no sandbox?",
    body:
      `No kernel sandbox works on this computer, so the skill's commands could read your keys and this project's secrets, and reach the network. ${advice}`,
    facts: [line("Skill", skill.name), line("Agent", agent.title)],
    grants: [{ id: "run", label: "Run with no sandbox" }],
    denyLabel: "Don't run",
  };
}

export function secretsQuestion(agent: Named, skill: SkillInfo, paths: string[]): Question {
  return {
    agent: agent.id,
    title: "Let this skill read the project's secrets?",
    body:
      "The sandbox here is nono, which on Linux cannot hide a file inside the project. The skill's commands could read these, and any that you add while it is active. With bubblewrap they would be hidden.",
    facts: [line("Skill", skill.name), line("Agent", agent.title), ...list("Secrets", paths)],
    grants: [{ id: "show", label: "Let it read them" }],
    denyLabel: "Don't run",
  };
}

export function endSkillQuestion(agent: Named, name: string): Question {
  return {
    agent: agent.id,
    title: "End this skill?",
    body:
      "The sandbox goes off. The conversation still holds the skill's text, which could go on steering the agent. Clearing the context starts a new conversation, and keeps every file.",
    facts: [line("Skill", name), line("Agent", agent.title)],
    grants: [{ id: "keep", label: "End, and keep the context" }, {
      id: "clear",
      label: "End, and clear the context",
    }],
    denyLabel: "Keep the skill",
  };
}
