/** What the programs on the user's PATH need in order to run, and no more of the folders around them. */
import { basename, dirname, resolve } from "node:path";
import { isWithin, realPath } from "../../base/paths.ts";
import { trace } from "../../base/trace.ts";
import type { Environment } from "../../os/platform/system.ts";

interface Manager {
  /** Matches a PATH folder. The first group is the manager's root. */
  folder: RegExp;
  /** From the root. */
  needs: string[];
  /** Variables that name paths from the root, since HOME is another folder in the sandbox. */
  variables?: Record<string, string>;
}

const SHIMS = ["bin", "libexec", "plugins", "pyenv.d", "rbenv.d", "shims", "version", "versions"];

const MANAGERS: Manager[] = [
  { folder: /^(.*\/\.pyenv)\/shims$/, needs: SHIMS, variables: { PYENV_ROOT: "." } },
  { folder: /^(.*\/\.rbenv)\/shims$/, needs: SHIMS, variables: { RBENV_ROOT: "." } },
  { folder: /^(.*\/\.nodenv)\/shims$/, needs: SHIMS, variables: { NODENV_ROOT: "." } },
  {
    folder: /^(.*\/\.asdf)\/shims$/,
    needs: ["bin", "lib", "installs", "plugins"],
    variables: { ASDF_DATA_DIR: "." },
  },
  { folder: /^(.*\/mise)\/shims$/, needs: ["installs"], variables: { MISE_DATA_DIR: "." } },
  {
    folder: /^(.*\/\.?nvm)\/versions\/node\/[^/]+\/bin$/,
    needs: ["alias", "nvm-exec", "nvm.sh", "versions"],
    variables: { NVM_DIR: "." },
  },
  { folder: /^(.*\/\.volta)\/bin$/, needs: ["tools"], variables: { VOLTA_HOME: "." } },
  {
    folder: /^(.*)\/\.cargo\/bin$/,
    needs: [".rustup/toolchains", ".rustup/settings.toml", ".rustup/update-hashes"],
    variables: { RUSTUP_HOME: ".rustup" },
  },
  {
    folder: /^(.*\/\.local)\/bin$/,
    needs: ["share/uv/python", "share/uv/tools", "share/pipx/venvs", "pipx/venvs"],
    variables: { PYTHONUSERBASE: "." },
  },
  { folder: /^(.*\/go)\/bin$/, needs: ["pkg/tool", "pkg/include", "go.env", "VERSION"] },
  { folder: /^(.*\/\.sdkman\/candidates\/[^/]+\/[^/]+)\/bin$/, needs: ["."] },
];

/** Where an install with a bin folder keeps the rest of its code. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

export function pathFolders(env: Environment): string[] {
  return (env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"))
    .map((folder) => resolve(folder));
}

/** Paths that need not exist, and that the policy has yet to check. */
export function toolchains(
  env: Environment,
  { home, project }: { home: string; project: string },
): { paths: string[]; env: Environment } {
  const found = { paths: [] as string[], env: {} as Environment };
  for (const folder of pathFolders(env)) {
    // A branch could make its own folder on the PATH a link to anywhere.
    if (trace(folder)?.trail.some((path) => isWithin(path, project)) ?? true) continue;
    found.paths.push(folder, ...linkedPrograms(folder));
    const prefix = dirname(folder);
    // ~/lib and ~/include are as likely to be the user's own work.
    if (basename(folder) === "bin" && prefix !== home && prefix !== env.HOME) {
      found.paths.push(...BESIDE_BIN.map((name) => resolve(prefix, name)));
    }
    for (const { folder: pattern, needs, variables = {} } of MANAGERS) {
      const root = folder.match(pattern)?.[1];
      if (!root) continue;
      found.paths.push(...needs.map((path) => resolve(root, path)));
      for (const [name, path] of Object.entries(variables)) found.env[name] ??= resolve(root, path);
    }
  }
  return found;
}

/** The programs that links in `folder` name: those files alone, not their folders. */
function linkedPrograms(folder: string): string[] {
  const real = realPath(folder);
  const programs: string[] = [];
  try {
    for (const { name, isSymlink } of real ? Deno.readDirSync(real) : []) {
      const target = isSymlink && realPath(`${real}/${name}`);
      // The system's own links, which are most of them, stay inside /usr.
      if (!target || isWithin(target, "/usr")) continue;
      const { isFile, mode } = Deno.statSync(target);
      if (isFile && mode! & 0o111) {
        programs.push(resolve(real!, Deno.readLinkSync(`${real}/${name}`)));
      }
    }
  } catch {
    // A folder that cannot be listed may still hold programs that run.
  }
  return programs;
}
