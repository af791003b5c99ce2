/** Where Claude Code keeps its own settings, and what they say of a project. */
import { smallText } from "../../base/files.ts";
import type { Checkout } from "../../core/agents/agent_cli.ts";
import type { Environment } from "../../os/platform/system.ts";

export type Json = Record<string, unknown>;

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || `${env.HOME}/.claude`;
}

export function objectOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? value as Json : {};
}

/** Empty unless the text is a JSON object. */
export function objectIn(text: string | null): Json {
  try {
    return objectOf(JSON.parse(text?.replace(/^\ufeff/, "") ?? ""));
  } catch {
    return {};
  }
}

/** Claude Code's record of past answers can be several times the size of its other files. */
const MAX_RECORD_BYTES = 32 * 1024 * 1024;

export function recordOf(env: Environment): Json {
  return objectIn(smallText(`${env.CLAUDE_CONFIG_DIR || env.HOME}/.claude.json`, MAX_RECORD_BYTES));
}

/** The owner's settings for the checkout, and their answers to Claude Code's questions there. */
export function choicesFor({ top }: Checkout, env: Environment): Json[] {
  const files = [`${claudeFolder(env)}/settings.json`, `${top}/.claude/settings.local.json`];
  return [
    objectOf(objectOf(recordOf(env).projects)[top]),
    ...files.map((path) => objectIn(smallText(path))),
  ];
}

/** The entries of a list, over several settings files. */
export function listIn(settings: Json[], key: string): unknown[] {
  return settings.flatMap((one) => Array.isArray(one[key]) ? one[key] : []);
}
