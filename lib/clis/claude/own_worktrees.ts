/** Keeps Claude Code from making worktrees of its own, in which Pond would show nothing. */
import { existsSync, globSync } from "node:fs";
import { smallText } from "../../base/files.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { claudeFolder } from "./config.ts";

const NO_WORKTREE =
  "Pond shows only this worktree, so no other is made. Do the work here, or use a subagent without isolation.";

/** For a subagent or a workflow that is defined with a worktree. */
export const WORKTREE_HOOK = {
  hooks: [{
    type: "command",
    command: "/bin/sh",
    args: ["-c", 'echo "$0" >&2; exit 2', NO_WORKTREE],
  }],
};

/** Deny rules. Where the hook is off, or the user's own would win, such subagents are denied by name. */
export function worktreeRules({ installed, checkout, restrictions, warn }: Launch): string[] {
  const rules = ["EnterWorktree", "Agent(isolation:worktree)"];
  const tops = checkout ? [checkout.top, checkout.worktree] : [];
  const folders = [claudeFolder(installed.login.env), ...tops.map((top) => `${top}/.claude`)]
    .filter(existsSync);
  const textsOf = (pattern: string) =>
    folders.flatMap((cwd) =>
      globSync(pattern, { cwd }).map((name) => smallText(`${cwd}/${name}`) ?? "")
    );
  const hasOwnHook = textsOf("settings*.json").some((text) => text.includes('"WorktreeCreate"'));
  if (!hasOwnHook && !restrictions.includes("hooks")) return rules;

  const isolated = textsOf("agents/**/*.md").filter((text) =>
    /^isolation:\s*["']?worktree/m.test(text)
  );
  const names = [
    ...new Set(
      isolated.flatMap((text) => text.match(/^name:\s*["']?([^"'\r\n]*[^"'\s])/m)?.[1] ?? []),
    ),
  ];
  if (names.length > 0) {
    warn(
      `These subagents are off, since Pond could not show their work in a worktree of their own: ${
        someOf(names)
      }.`,
    );
  }
  return [...rules, ...names.map((name) => `Agent(${name})`)];
}
