/** The user's own Codex settings, which Pond only reads, and those that it gives one run. */
import { parse } from "smol-toml";
import { smallText } from "../../base/files.ts";
import type { Restriction } from "../../core/agents/agent_cli.ts";
import type { Environment } from "../../os/platform/system.ts";

export type Table = Record<string, unknown>;

const SYSTEM_FOLDER = "/etc/codex";

export function codexFolder(env: Environment): string {
  return env.CODEX_HOME || `${env.HOME}/.codex`;
}

/** The table that `keys` lead to, or an empty one. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((table, key) => (table as Table | undefined)?.[key], value);
  return found && typeof found === "object" ? found as Table : {};
}

/** Null if it is not TOML. */
export function tableIn(text: string): Table | null {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
  } catch {
    return null;
  }
}

function tableOfFile(path: string): Table {
  return tableIn(smallText(path) ?? "") ?? {};
}

/** What `keys` lead to in the administrator's settings, with the user's over it. */
export function configured(env: Environment, ...keys: string[]): Table {
  return Object.assign(
    {},
    ...[SYSTEM_FOLDER, codexFolder(env)].map((folder) =>
      tableAt(tableOfFile(`${folder}/config.toml`), ...keys)
    ),
  );
}

/** Each key is a dotted path. Codex merges each value into the settings that it loads. */
export function settingArguments(settings: Table): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${inline(value)}`]);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline)}]`;
  if (typeof value === "object" && value) {
    return `{${Object.entries(value).map(([key, inner]) => `${inline(key)}=${inline(inner)}`)}}`;
  }
  // A string of JSON is one of TOML, but for this character.
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

/** The administrator's limits, and their settings that outrank a run's. */
export function administered(): Record<"required" | "managed", Table> {
  return {
    required: tableOfFile(`${SYSTEM_FOLDER}/requirements.toml`),
    managed: tableOfFile(`${SYSTEM_FOLDER}/managed_config.toml`),
  };
}

export function restrictions(): Promise<Restriction[]> {
  const { required, managed } = administered();
  const lacksHooks = required.allow_managed_hooks_only === true ||
    [required, managed].some((table) => tableAt(table, "features").hooks === false);
  const lacksTools = "mcp_servers" in required && !tableAt(required, "mcp_servers").pond;
  return Promise.resolve([
    ...(lacksHooks ? ["hooks" as const] : []),
    ...(lacksTools ? ["tools" as const] : []),
  ]);
}

export function signInVariables(login: Environment): string[] {
  const id = String(configured(login).model_provider);
  const provider = configured(login, "model_providers", id);
  const named = [provider.env_key, ...Object.values(tableAt(provider, "env_http_headers"))];
  return Object.keys(login).filter((name) =>
    named.includes(name) || /^(OPENAI_\w+|CODEX_\w+|(https?|all)_proxy)$/i.test(name) ||
    (id.includes("bedrock") && name.startsWith("AWS_"))
  );
}
