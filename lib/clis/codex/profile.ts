/**
 * The sandbox of the commands that an uncontained Codex runs unasked. Its usual ones read every file,
 * and so every conversation. This profile lists what may be read, and denies nothing: with one denied
 * path, Codex would keep even the commands that the owner approves in the sandbox.
 */
import { isWithinAny, realPath } from "../../base/paths.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { administered, codexFolder, configured, type Table } from "./config.ts";
import { ownFiles, startedFiles } from "./own_files.ts";
import { refusal } from "./refusals.ts";

const INSTRUCTIONS =
  "Your sandbox shows only the system, toolchains and this repository. If a command needs another file, or one seems to be missing, ask to run it outside the sandbox.";

/** Codex would then run with another sandbox, and only warn of it. */
export function isOverruled(
  { required, managed }: ReturnType<typeof administered>,
  mayWrite: boolean,
): boolean {
  const modes = required.allowed_sandbox_modes;
  return "sandbox_mode" in managed || "default_permissions" in managed ||
    "allowed_permission_profiles" in required ||
    Array.isArray(modes) && !modes.includes(mayWrite ? "workspace-write" : "read-only");
}

export async function profileSettings(launch: Launch, mayWrite: boolean): Promise<Table> {
  if (isOverruled(administered(), mayWrite)) throw refusal("codex-no-profile");
  const { installed, warn } = launch;
  const { env } = installed.login;
  const users = mayWrite ? configured(env, "sandbox_workspace_write") : {};
  const roots = [users.writable_roots ?? []].flat().map((path) =>
    String(path).replace(/^~(?=\/|$)/, () => env.HOME)
  );
  const temporary = [
    ...users.exclude_slash_tmp ? [] : ["/tmp"],
    ...users.exclude_tmpdir_env_var || !env.TMPDIR ? [] : [env.TMPDIR],
  ];
  const read = launch.readable([
    ...ownFiles(installed),
    ...await startedFiles(installed, launch.workingFolder),
    ...["skills", "plugins"].map((name) => `${codexFolder(env)}/${name}`),
    ...[...temporary, ...roots].filter((path) => path.startsWith("/")),
  ]);
  const isShown = (path: string) => isWithinAny(realPath(path) ?? "", read);
  const shut = roots.filter((path) => realPath(path) && !isShown(path));
  if (shut.length > 0) {
    warn(
      `Codex asks before it writes to these of your writable_roots, which hold private files: ${
        someOf(shut)
      }.`,
    );
  }
  const write = mayWrite ? [...temporary, ...roots].filter(isShown) : [];
  const granted = (access: string, paths: string[]) =>
    Object.fromEntries(paths.map((path) => [path, access]));
  // Codex merges profiles of one name, so a repository must not know this one's.
  const name = `pond-${crypto.randomUUID().slice(0, 8)}`;
  return {
    default_permissions: name,
    [`permissions.${name}`]: {
      filesystem: {
        ...granted("read", [":minimal", ...read]),
        ...granted("write", write.map((path) => realPath(path)!)),
        ":workspace_roots": { ".": mayWrite ? "write" : "read" },
      },
      network: { enabled: users.network_access === true },
    },
    developer_instructions: [configured(env).developer_instructions, INSTRUCTIONS]
      .filter(Boolean).join("\n\n"),
  };
}
