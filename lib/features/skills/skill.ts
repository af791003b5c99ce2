import { visible } from "../../base/text/visible.ts";
import { type Bundle, hashBundle } from "./bundle.ts";
import { type DeclaredServer, declaredServers } from "./declared_servers.ts";
import { parseManifest } from "./front_matter.ts";
import { MAX_MANIFEST_BYTES, MAX_SUMMARY_LENGTH } from "./limits.ts";
import { skillName } from "./names.ts";
import { refusal } from "./refusals.ts";

/** What a skill can ask for that Pond never does, as the user is told it. */
export const IGNORED = {
  "hooks": "Its hooks will not run.",
  "allowed-tools": "Its allowed-tools list is ignored, so the agent asks you as usual.",
  "inline-shell": "Its inline shell (!`command`) stays plain text.",
  "servers": "Some of its MCP servers are remote, malformed or past the limit, and will not start.",
} as const;

/** Plain data, for a list or a sheet. */
export interface SkillInfo {
  name: string;
  /** One line, safe to print. */
  description: string;
  /** What it says that it needs, in the same form. Often empty. */
  compatibility: string;
  hash: string;
  files: number;
  bytes: number;
  ignored: (keyof typeof IGNORED)[];
  /** As the skill wrote them, so pass them through `visible` to show them. */
  servers: DeclaredServer[];
}

export interface Skill {
  info: SkillInfo;
  bundle: Bundle;
  /** SKILL.md as this bundle spells it, and what follows its front matter. */
  manifest: { path: string; body: string; bodyLine: number };
}

export function isManifestName(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}

/** `folderName` names a skill whose front matter does not. */
export function describeSkill(bundle: Bundle, folderName: string): Skill {
  const file = bundle.find(({ path }) => isManifestName(path));
  if (!file) throw refusal("skill-none-found");
  if (file.bytes.length > MAX_MANIFEST_BYTES) throw refusal("skill-too-large");
  const { fields, body, bodyLine } = parseManifest(decode(file.bytes));
  const text = (key: string): string =>
    [fields.get(key)].flat().filter((part) => typeof part === "string").join(", ");
  const name = skillName(text("name")) || skillName(folderName);
  if (!name) throw refusal("skill-name");

  const json = bundle.find(({ path }) => /^\.?mcp\.json$/i.test(path));
  const { servers, skipped } = declaredServers(
    fields.get("mcpservers"),
    json && new TextDecoder().decode(json.bytes),
  );
  const asksFor = {
    "hooks": fields.has("hooks") || bundle.some(({ path }) => path === "hooks/hooks.json"),
    "allowed-tools": fields.has("allowedtools"),
    "inline-shell": /(?:^|\s)!`[^`\n]+`|^[ \t]*```!/m.test(body),
    "servers": skipped,
  };
  const summary = text("description").trim() || body.match(/^[^\s#].*/m)?.[0] || "";
  return {
    info: {
      name,
      description: oneLine(summary),
      compatibility: oneLine(text("compatibility")),
      hash: hashBundle(bundle),
      files: bundle.length,
      bytes: bundle.reduce((sum, { bytes }) => sum + bytes.length, 0),
      ignored: (Object.keys(IGNORED) as SkillInfo["ignored"]).filter((what) => asksFor[what]),
      servers,
    },
    bundle,
    manifest: { path: file.path, body, bodyLine },
  };
}

function oneLine(text: string): string {
  return visible(text.replace(/\s+/g, " ").trim().slice(0, MAX_SUMMARY_LENGTH));
}

function decode(bytes: Uint8Array): string {
  try {
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // The refusal below says what to do.
  }
  throw refusal("skill-not-text");
}
