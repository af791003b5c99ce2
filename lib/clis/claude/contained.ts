/**
 * A contained Claude Code runs outside its sandbox, so it loads nothing that the worktree could make
 * it run. Pond brings it the repository's instructions and limits instead.
 */
import { existsSync, globSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { foldersDownTo, isWithin, realPath, withRealParents } from "../../base/paths.ts";
import type { Containment, Installed, Launch } from "../../core/agents/agent_cli.ts";
import { quote } from "../../core/sandbox/shell.ts";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { importsIn } from "./checkout.ts";
import { claudeFolder, listIn, objectIn, objectOf } from "./config.ts";
import { claudeNeeds } from "./confinement.ts";

const INSTRUCTIONS = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;
/** The gate refuses them too. Named here, they are not offered to the model. */
const OFF = ["WebFetch", "WebSearch", "SendMessage"];

export function containedNeeds(installed: Installed): string[] {
  return [...claudeNeeds(installed), `${claudeFolder(installed.login.env)}/skills`];
}

/** The owner's own settings for the project count only while no branch or command can add to them. */
export function containedSources(launch: Launch, { holdsSettings, worktree, folder }: Containment) {
  const isOwners = holdsSettings && launch.repoSettings && !launch.isStrangers &&
    [worktree, folder].every((top) =>
      [null, `${top}/.claude`].includes(realPath(`${top}/.claude`)) &&
      !existsSync(`${top}/.claude/settings.local.json`)
    );
  return isOwners ? "user,local" : "user";
}

/** Null unless it is a file inside the worktree, wherever its links lead. */
function textIn(worktree: string, path: string): string | null {
  const real = realPath(path);
  const bytes = real && isWithin(real, worktree) &&
    readUnlinked(worktree, relative(worktree, real), MAX_FILE_BYTES);
  return bytes ? new TextDecoder().decode(bytes) : null;
}

/** By path. */
export function worktreeInstructions({ worktree, folder }: Containment): Map<string, string> {
  const paths = new Set(
    foldersDownTo(folder).filter((one) => isWithin(one, worktree)).flatMap((one) => {
      const cwd = `${one}/.claude/rules`;
      const rules = realPath(cwd) === cwd ? globSync("**/*.md", { cwd }).sort() : [];
      const own = existsSync(`${one}/CLAUDE.md`) ? INSTRUCTIONS : ["AGENTS.md", ...INSTRUCTIONS];
      return [...own.map((name) => join(one, name)), ...rules.map((name) => join(cwd, name))];
    }),
  );
  const found = new Map<string, string>();
  for (const path of paths) {
    const text = found.size < MAX_FILES ? textIn(worktree, path) : null;
    if (text === null) continue;
    found.set(path, text);
    for (const name of importsIn(text)) paths.add(resolve(path, "..", name));
  }
  return found;
}

/**
 * A command could swap a link once the gate has looked. Claude Code opens only the file that it has
 * checked itself, so it is given the same bounds. No allow rule or mode lifts them.
 */
export function fileToolBounds({ files: { read, write } }: Containment) {
  return {
    blockFileToolReadsOutsideWorkingDirectories: true,
    blockWritesOutsideWorkingDirectories: true,
    blockReadsExemptPaths: read,
    additionalDirectories: write,
  };
}

function rulesFor(tool: "Read" | "Edit", paths: string[]): string[] {
  return paths.map((path) => path.replace(/[*?[\]]/g, "\\$&"))
    .flatMap((path) => [`${tool}(/${path})`, `${tool}(/${path}/**)`]);
}

/** The repository's own rules of this kind, which can only narrow, and Pond's. */
export function containedRules({ containment, installed }: Launch, kind: "deny" | "ask"): string[] {
  if (!containment) return [];
  const { worktree, credentials, files } = containment;
  const { permissions } = objectIn(textIn(worktree, `${worktree}/.claude/settings.json`));
  const own = listIn([objectOf(permissions)], kind).map(String)
    .map((rule) =>
      rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${worktree}/`)
    );
  if (kind === "ask") return own;
  // A rule refuses before the gate can say what to do. A start asks about changed instructions anyway.
  const fixed = files.fixed.filter((path) => !/\.md$/i.test(path));
  // The bounds leave these open, and other sessions obey what is in them.
  const memories = ["projects", "agent-memory"]
    .map((name) => withRealParents(`${claudeFolder(installed.login.env)}/${name}`));
  const shut = [
    ...rulesFor("Read", credentials),
    ...rulesFor("Edit", [...fixed, ...memories]),
  ];
  return [...OFF, ...shut, ...own];
}

/** Writes a file into the session's folder. */
export function containedVariables(folder: string, { path, cliTemp, holdsSettings }: Containment) {
  // These run Claude Code's binary if it looks executable, as under Landlock it does even where a
  // shim has kept it out of the policy.
  const unshadow = holdsSettings ? "" : "unset -f grep find 2>/dev/null; ";
  // The snapshot of the user's shell sets the PATH that holds outside, and this comes after it.
  const inside = `${unshadow}PATH=${quote(path)}`;
  Deno.writeTextFileSync(`${folder}/env`, `[ -z "$POND_CONTAINED" ] || { ${inside}; }\n`);
  return { CLAUDE_ENV_FILE: `${folder}/env`, CLAUDE_CODE_TMPDIR: cliTemp, SHLVL: "1" };
}
