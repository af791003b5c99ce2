/** The text that tells the model about an active skill. */
import type { Sandbox } from "./sandbox.ts";
import type { Skill, SkillInfo } from "./skill.ts";

/** Past this many UTF-16 units, Claude Code shows the model only the first 2,000 of a hook's text. */
export const MAX_CONTEXT_LENGTH = 10_000;

const SKILL_FOLDER = /\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT|POND_SKILL_DIR)\}|\{baseDir\}/g;

type Places = Pick<Sandbox, "enter" | "bundle" | "workspace">;

/** Fills in the ways in which authors refer to their skill's folder. */
export function withSkillFolder(text: string, bundle: string): string {
  return text.replace(SKILL_FOLDER, () => bundle);
}

/** As much of the skill as fits, in whole lines, and then where to read on. */
export function injection({ info, manifest }: Skill, places: Places): string {
  const readOn = (line: number): string =>
    `\n[The skill goes on. Before you start, read ${places.bundle}/${manifest.path} from line ${line} to its end.]`;
  let text = `${preamble(info, places)}\n\nThe skill's instructions:\n`;
  const body = withSkillFolder(manifest.body, places.bundle);
  if (text.length + body.length <= MAX_CONTEXT_LENGTH) return text + body;
  let line = manifest.bodyLine;
  for (const next of body.split("\n")) {
    if (text.length + next.length + 1 + readOn(line + 1).length > MAX_CONTEXT_LENGTH) break;
    text += `${next}\n`;
    line++;
  }
  return text + readOn(line);
}

function preamble({ name, servers }: SkillInfo, { enter, bundle, workspace }: Places): string {
  return [
    `The owner activated the skill "${name}" in Pond. Only the owner can end it.`,
    `- The skill's files, which its relative paths refer to, are in ${bundle}${
      enter ? " ($POND_SKILL_DIR)" : ""
    }.`,
    `- Its workspace is ${workspace}${
      enter ? " ($POND_SKILL_WORKSPACE)" : ""
    }. Put generated files there with shell commands; the owner can copy them into the project.`,
    enter
      ? "- Shell commands run in a sandbox with no network, so nothing can be installed. They can read the project and the skill, and write only to the workspace and $TMPDIR. Use $TMPDIR in place of /tmp."
      : "- No kernel sandbox works on this computer, so each shell command prints a warning.",
    "- Change the project with the file tools. Its .env files and other secrets are off limits, and may read as empty. Web tools and other MCP servers are off.",
    // Claude Code may not have listed them yet when it sends this prompt.
    ...(enter && servers.length > 0
      ? ["- The skill's own MCP tools are named mcp__pond__skill_*."]
      : []),
  ].join("\n");
}
