/** What an administrator's settings for Claude Code take away from Pond. */
import { existsSync, globSync } from "node:fs";
import { smallText } from "../../base/files.ts";
import type { Restriction } from "../../core/agents/agent_cli.ts";
import type { Environment } from "../../os/platform/system.ts";
import { run } from "../../os/process/run.ts";
import { claudeFolder, type Json, listIn, objectIn, objectOf } from "./config.ts";

/** Linux's, and that of macOS, which is not yet run there. Only an administrator can make either. */
const FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];
const PROFILES = "/Library/Managed Preferences";
const PLUTIL_LIMITS = { timeoutMs: 3000, maxBytes: 1024 * 1024 };

/** Claude Code ranks these sources. Here a restriction in any of them counts. */
export async function restrictions(env: Environment): Promise<Restriction[]> {
  const files = FOLDERS.filter(existsSync).flatMap((cwd) =>
    globSync(["managed-settings.json", "managed-settings.d/*.json"], { cwd }).map((name) =>
      `${cwd}/${name}`
    )
  );
  const settings = [
    ...[...files, `${claudeFolder(env)}/remote-settings.json`].map((path) =>
      objectIn(smallText(path))
    ),
    ...await profiles(env),
  ];
  const isSet = (key: string) => settings.some((one) => one[key]);
  const variables = settings.map((one) => objectOf(one.env));
  const lacksHooks = isSet("allowManagedHooksOnly") || isSet("disableAllHooks") ||
    settings.some((one) => one.strictPluginOnlyCustomization === true) ||
    listIn(settings, "strictPluginOnlyCustomization").includes("hooks") ||
    [env, ...variables].some((one) =>
      [one.CLAUDE_CODE_SIMPLE, one.CLAUDE_CODE_SAFE_MODE].some(isTrue)
    );
  const refusesServers = isSet("disableSideloadFlags") ||
    FOLDERS.some((folder) => existsSync(`${folder}/managed-mcp.json`));
  const namesPond = (key: string) =>
    listIn(settings, key).map(objectOf).some(({ serverName, serverCommand }) =>
      serverName === "pond" || (Array.isArray(serverCommand) && /\/pond$/.test(serverCommand[0]))
    );
  const found = {
    hooks: lacksHooks,
    servers: refusesServers,
    tools: refusesServers || namesPond("deniedMcpServers") ||
      (isSet("allowedMcpServers") && !namesPond("allowedMcpServers")),
    confinement: lacksHooks || variables.some((one) => "CLAUDE_CODE_SHELL_PREFIX" in one),
  };
  return (Object.keys(found) as Restriction[]).filter((name) => found[name]);
}

function isTrue(value: unknown): boolean {
  return /^(1|true|yes|on)$/i.test(String(value));
}

/** What device management sets on macOS. Not yet run there. */
function profiles(env: Environment): Promise<Json[]> {
  const paths = [`${PROFILES}/${env.USER}`, PROFILES]
    .map((folder) => `${folder}/com.anthropic.claudecode.plist`).filter(existsSync);
  return Promise.all(paths.map(async (path) => {
    const args = ["-convert", "json", "-o", "-", path];
    const { stdout } = await run("/usr/bin/plutil", { ...PLUTIL_LIMITS, args, cwd: "/", env: {} });
    return objectIn(stdout.toString());
  }));
}
