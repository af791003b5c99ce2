/**
 * What Claude Code finds from the owner's checkout and would not find from a worktree. By itself it
 * shares the project's memory, trust, local MCP servers and settings.local.json with every worktree.
 */
import { existsSync, globSync } from "node:fs";
import { dirname, join, matchesGlob, relative, resolve } from "node:path";
import { smallText } from "../../base/files.ts";
import { foldersDownTo, isWithin } from "../../base/paths.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Checkout, Launch } from "../../core/agents/agent_cli.ts";
import { choicesFor, claudeFolder, type Json, listIn, objectIn, objectOf } from "./config.ts";

const INSTRUCTIONS = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_IMPORT_DEPTH = 5;
const MAX_INSTRUCTION_FILES = 200;

const PERSONAL = /(^|\/)((CLAUDE|CLAUDE\.local|AGENTS)\.md|\.mcp\.json|\.claude(\/.*)?)$/i;
/** What running sessions leave there. */
const STATE =
  /(^|\/)\.claude\/(worktrees|scheduled_tasks\.\w+|[^/]*\.(lock|log))(\/|$)|\.DS_Store$/;

export function isPersonal(path: string, checkout: string): boolean {
  // It reads that of a main checkout from any worktree, and a copy would keep a withdrawn rule.
  if (path === ".claude/settings.local.json") return !existsSync(`${checkout}/.git/HEAD`);
  return PERSONAL.test(path) && !STATE.test(path);
}

/** A stranger's or contained agent may go without settings.local.json, but not without its limits. */
export function localRules(launch: Launch, kind: "deny" | "ask"): string[] {
  const { checkout, isStrangers, containment } = launch;
  if (!checkout || !(isStrangers || containment)) return [];
  const { permissions } = objectIn(smallText(`${checkout.top}/.claude/settings.local.json`));
  // One slash means the top of the project only in a file of the project's.
  const fromTop = /^(Read|Edit|Write)\(\/(?!\/)/;
  return listIn([objectOf(permissions)], kind).map(String).flatMap((rule) =>
    fromTop.test(rule)
      ? [checkout.top, checkout.worktree].map((top) =>
        rule.replace(fromTop, (_, tool) => `${tool}(/${top}/`)
      )
      : [rule]
  );
}

export interface Missed {
  /** By path. */
  instructions: Map<string, string>;
  servers: Json;
}

/** Warns of whatever it cannot bring. */
export function missedFromCheckout(launch: Launch): Missed {
  const { checkout, repoSettings, warn } = launch;
  if (!checkout || !repoSettings || launch.isStrangers) {
    return { instructions: new Map(), servers: {} };
  }
  const instructions = missedInstructions(launch, checkout);
  const servers = launch.containment ? {} : missedServers(launch, checkout);
  const isFound = (path: string) => {
    const [shared] = path.match(/^\.claude\/(skills|agents|commands)(?=\/)/) ?? [];
    return instructions.has(join(checkout.top, path)) ||
      // It falls back on a main checkout's folder when the worktree has none.
      (shared && !existsSync(join(checkout.worktree, shared)) &&
        existsSync(`${checkout.top}/.git/HEAD`)) ||
      (path.endsWith(".mcp.json") && isWithin(checkout.folder, dirname(join(checkout.top, path))));
  };
  const lost = checkout.lacking.filter((path) => !isFound(path));
  if (lost.length > 0) {
    warn(
      `The agent lacks these files of your checkout: ${
        someOf(lost)
      }. Pond copies such a file only if the agent's branch ignores it, and up to 5,000 files of 16 MiB each. Commit them, or name them in .git/info/exclude.`,
    );
  }
  return { instructions, servers };
}

/** Whether a file that the checkout's Claude Code would read has no counterpart for the agent's. */
function isMissed(path: string, { top, worktree, lacking }: Checkout): boolean {
  return isWithin(path, top)
    ? lacking.includes(relative(top, path))
    : !foldersDownTo(worktree).includes(dirname(path).replace(/\/\.claude(\/.*)?$/, "") || "/");
}

function missedInstructions({ installed, warn }: Launch, checkout: Checkout): Map<string, string> {
  const { env } = installed.login;
  const { top, worktree } = checkout;
  const roots = foldersDownTo(checkout.folder).flatMap((folder) => {
    const rules = join(folder, ".claude/rules");
    const names = existsSync(rules) ? globSync("**/*.md", { cwd: rules }).sort() : [];
    return [
      ...INSTRUCTIONS.map((name) => join(folder, name)),
      ...names.map((name) => join(rules, name)),
    ];
  }).filter((path) => !isWithin(path, claudeFolder(env)));
  let choices: Json[] | undefined;
  const chosen = () => choices ??= choicesFor(checkout, env);
  const missed = new Map<string, string>();
  const seen = new Set<string>();
  const unapproved: string[] = [];

  function visit(path: string, { isGiven, depth }: { isGiven: boolean; depth: number }): void {
    const text = seen.has(path) || depth > MAX_IMPORT_DEPTH ? null : smallText(path);
    if (text === null || seen.size >= MAX_INSTRUCTION_FILES) return;
    seen.add(path);
    if (isGiven) {
      const excludes = listIn(chosen(), "claudeMdExcludes");
      if (excludes.some((glob) => matchesGlob(path, String(glob)))) return;
      if (depth > 0 && !isWithin(path, top) && !chosen()[0].hasClaudeMdExternalIncludesApproved) {
        if (!chosen()[0].hasClaudeMdExternalIncludesWarningShown) unapproved.push(path);
        return;
      }
      missed.set(path, text);
    }
    for (const name of importsIn(text)) {
      const target = resolve(dirname(path), name.replace(/^~(?=\/)/, () => env.HOME));
      // Claude Code itself follows an import of a file that it reads, if that leads anywhere.
      const isFollowed = !isGiven && (/^[~/]/.test(name) || !isWithin(path, top) ||
        existsSync(resolve(worktree, relative(top, target))));
      visit(target, { isGiven: !isFollowed, depth: depth + 1 });
    }
  }
  for (const path of roots) {
    const isGiven = isMissed(path, checkout);
    const isRead = !isWithin(path, top) || existsSync(join(worktree, relative(top, path)));
    if (isGiven || isRead) visit(path, { isGiven, depth: 0 });
  }
  if (unapproved.length > 0) {
    warn(
      `The agent lacks these imports from outside your checkout: ${
        someOf(unapproved)
      }. Start \`claude\` in the checkout, allow them, and restart the agent.`,
    );
  }
  return missed;
}

/** The `@path` words of an instruction file, outside its code. */
export function importsIn(text: string): string[] {
  const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, " ");
  return [...prose.matchAll(/(?:^|\s)@((?:\\ |[^\s#])+)/g)].map(([, name]) =>
    name.replaceAll("\\ ", " ")
  );
}

/** Only those that the owner has approved, since a server among the arguments starts unasked. */
function missedServers({ installed, warn }: Launch, checkout: Checkout): Json {
  const serversIn = (path: string) =>
    Object.entries(objectOf(objectIn(smallText(path)).mcpServers));
  const found = new Map<string, unknown>();
  for (const path of foldersDownTo(checkout.folder).map((folder) => join(folder, ".mcp.json"))) {
    for (const [name, server] of serversIn(path)) {
      // The nearest file has the last word.
      if (isMissed(path, checkout)) found.set(name, server);
      else found.delete(name);
    }
  }
  if (found.size === 0) return {};
  const choices = choicesFor(checkout, installed.login.env);
  const isApproved = (name: string) =>
    choices.some((one) => one.enableAllProjectMcpServers === true) ||
    listIn(choices, "enabledMcpjsonServers").includes(name);
  const names = [...found.keys()].filter((name) =>
    !listIn(choices, "disabledMcpjsonServers").includes(name)
  );
  const unapproved = names.filter((name) => !isApproved(name));
  if (unapproved.length > 0) {
    warn(
      `The agent lacks these MCP servers, which you have not approved yet: ${
        someOf(unapproved)
      }. Start \`claude\` in your checkout, approve them, and restart the agent.`,
    );
  }
  return Object.fromEntries(names.filter(isApproved).map((name) => [name, found.get(name)]));
}
