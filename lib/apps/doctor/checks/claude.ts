import { isOlder, versionIn } from "../../../base/text/version.ts";
import { CLAUDE } from "../../../clis/claude/claude.ts";
import type { Restriction } from "../../../core/agents/agent_cli.ts";
import type { LoginShell } from "../../../os/process/login_shell.ts";
import type { ClaudeFound } from "../api.ts";
import { fail, type Finding, ok, warn } from "../finding.ts";
import { lookForClaude } from "../look_for_claude.ts";

const PROBLEMS = {
  "claude-missing": fail(
    "Claude Code was not found.",
    "Install it so that `claude` runs in a new terminal, or set its path in Settings.",
  ),
  "shell-hangs": fail(
    "Claude Code was not found, because your shell's start-up files did not finish.",
    "Fix them, or set the path of `claude` in Settings.",
  ),
  "claude-path": fail(
    "The path of Claude Code in Settings is not a program that can run.",
    "Correct it there, or empty it.",
  ),
};

const LOST: Partial<Record<Restriction, string>> = {
  hooks: "Pond's hooks",
  tools: "Pond's tools",
  confinement: "Pond's skills",
};

/** `fromDaemon` is what agents will get. Without it, a path that is set in Settings is unknown. */
export async function checkClaude(
  fromDaemon: ClaudeFound | undefined,
  shell: LoginShell,
): Promise<Finding> {
  const found = fromDaemon ?? await lookForClaude(shell, null);
  if ("problem" in found) return PROBLEMS[found.problem];
  const where = found.isSet ? "at the path in Settings" : "from your login shell";
  const version = versionIn(found.version ?? "");
  if (!version) {
    return fail(
      `The \`claude\` ${where} does not print its version.`,
      "Run `claude --version` to see why, or install Claude Code again.",
    );
  }
  const lost = (found.restrictions ?? []).flatMap((name) => LOST[name] ?? []);
  if (lost.length > 0) {
    return warn(
      `Claude Code ${version}, ${where}, has managed settings or variables that turn off ${
        new Intl.ListFormat("en").format(lost)
      }.`,
      "Unset CLAUDE_CODE_SIMPLE and CLAUDE_CODE_SAFE_MODE, or ask your administrator to allow other hooks and the MCP server `pond`.",
    );
  }
  return isOlder(version, CLAUDE.oldestVersion)
    ? warn(
      `Claude Code ${version}, ${where}, is older than the ${CLAUDE.oldestVersion} that Pond needs.`,
      "Run `claude update`.",
    )
    : ok(`Claude Code ${version}, ${where}.`);
}
