/** The owner's secrets inside a project and its git folder, which a sandbox otherwise shows whole. */
import { basename, dirname, relative, resolve } from "node:path";
import { smallText } from "../../base/files.ts";
import { isWithin, isWithinAny, realPath } from "../../base/paths.ts";
import { run } from "../../os/process/run.ts";
import type { Git } from "../git/git.ts";
import { refusal } from "../refusals.ts";
import { filesNamedIn, withoutGitCredentials } from "./git_credentials.ts";

/** Each takes three of the 9,000 arguments that bubblewrap accepts. */
const MAX_SECRETS = 1000;
const MAX_GIT_FILE_BYTES = 64 * 1024 * 1024;
const FIND = { env: { LC_ALL: "C" }, timeoutMs: 30_000, maxBytes: 16 * 1024 * 1024 };

/** Installed code, which commands need, and which holds nothing of the owner's. */
const PACKAGES = ["node_modules", ".venv", "site-packages"];
const TEMPLATE = /[._-](example|sample|template|dist)$/i;

export interface Secret {
  /** The real path of a file or folder. */
  path: string;
  /** What may be shown in a file's place. */
  standIn: string;
}

/** Paths are real. */
interface Places {
  project: string;
  /** The repository's shared git folder, if the sandbox shows it. */
  gitFolder: string | null;
  /** The owner's own checkout, whose .worktreeinclude counts beside the project's. */
  checkout: string;
  /** In `project`. Null outside a repository. */
  git: Git | null;
}

/**
 * Every `.env*` that git does not track, the files that .worktreeinclude names, and git's own files
 * that hold a credential. Being ignored is not the test, since .gitignore can be edited.
 */
export async function findSecrets(places: Places): Promise<Secret[]> {
  const { project, gitFolder, git } = places;
  const [named, included] = await Promise.all([
    find(project, [...PACKAGES, ".git"], ["-iname", ".env*", "-o", "-name", ".git"]),
    includedIn(places),
  ]);
  const isGit = (path: string) => basename(path) === ".git";
  const files = [...named.filter((path) => !isGit(path)), ...included]
    .flatMap((path) => realPath(path) ?? [])
    .filter((path) => path !== project && isWithin(path, project) && !isPackages(path));
  if (files.length > MAX_SECRETS) throw refusal("sandbox-secrets");
  const shown = [project, ...(gitFolder ? [gitFolder] : [])];
  const [own, ofGit] = await Promise.all([
    notShared(files, { project, git }),
    gitSecrets([...named.filter(isGit), ...shown.slice(1)], { project, shown }),
  ]);
  const all = new Map(
    [...ofGit, ...own.map((path) => ({ path, standIn: "" }))].map((one) => [one.path, one]),
  );
  if (all.size > MAX_SECRETS) throw refusal("sandbox-secrets");
  const paths = [...all.keys()].sort();
  return paths.filter((path) => !isWithinAny(dirname(path), paths)).map((path) => all.get(path)!);
}

function isPackages(path: string): boolean {
  return PACKAGES.includes(basename(path)) || realPath(`${path}/pyvenv.cfg`) !== null;
}

/** What passes `test` below `folder`, without entering a folder named in `skipped`. */
async function find(folder: string, skipped: string[], test: string[]): Promise<string[]> {
  const names = skipped.flatMap((name) => ["-o", "-name", name]).slice(1);
  const args = [".", "(", ...test, ")", "-print0", "-false", "-o", "(", ...names, ")", "-prune"];
  const { end, stdout, trouble } = await run("/usr/bin/find", { args, cwd: folder, ...FIND });
  // It ends with 1 after a folder that it may not list, which no command can list either.
  if (end !== 0 && end !== 1) throw trouble ?? refusal("sandbox-secrets");
  return stdout.toString().split("\0").filter(Boolean).map((path) => resolve(folder, path));
}

async function includedIn({ project, checkout, git }: Places): Promise<string[]> {
  const lists = [...new Set([checkout, project])].map((folder) => `${folder}/.worktreeinclude`)
    .filter((list) => smallText(list) !== null);
  if (lists.length > 0 && !git) throw refusal("sandbox-secrets");
  const listed = await Promise.all(
    lists.map((list) =>
      git!.list(["ls-files", "-z", "--others", "--ignored", "--directory", "-X", list])
    ),
  );
  return listed.flat().map((path) => resolve(project, path))
    .filter((path) => !relative(project, path).split("/").some((name) => PACKAGES.includes(name)));
}

/** Without what git tracks, and templates such as .env.example that it does not ignore. */
async function notShared(
  paths: string[],
  { project, git }: Pick<Places, "project" | "git">,
): Promise<string[]> {
  if (!git || paths.length === 0) return paths.filter((path) => !TEMPLATE.test(path));
  const list = async (...args: string[]) =>
    (await git.list(["ls-files", "-z", ...args, "--", ...paths])).map((path) =>
      resolve(project, path)
    );
  const [tracked, notIgnored] = await Promise.all([
    list("--cached"),
    list("--others", "--exclude-standard"),
  ]);
  const shared = new Set([...tracked, ...notIgnored.filter((path) => TEMPLATE.test(path))]);
  // A folder such as .envs can hold both kinds.
  const mixed = paths.filter((path) => tracked.some((file) => isWithin(dirname(file), path)));
  const inMixed = mixed.length > 0 ? await list("--others") : [];
  return [
    ...paths.filter((path) => !mixed.includes(path)),
    ...inMixed.filter((path) => isWithinAny(path, mixed) && realPath(path) === path),
  ].filter((path) => !shared.has(path));
}

/** Logs count, since `git pull ADDRESS` writes the address there. */
async function gitSecrets(
  folders: string[],
  { project, shown }: { project: string; shown: string[] },
): Promise<Secret[]> {
  const test = ["-name", "config*", "-o", "-name", "FETCH_HEAD", "-o", "-path", "*/logs/*"];
  const found = await Promise.all(
    [...new Set(folders)].filter((folder) => realPath(`${folder}/HEAD`))
      .map((folder) => find(folder, ["objects"], test)),
  );
  const secrets: Secret[] = [];
  const reachable = (path: string) =>
    [realPath(path) ?? ""].filter((real) => isWithinAny(real, shown));
  const queue = new Set(found.flat().flatMap(reachable));
  for (const path of queue) {
    const text = smallText(path, MAX_GIT_FILE_BYTES) ?? "";
    const standIn = withoutGitCredentials(text);
    if (standIn !== text) secrets.push({ path, standIn });
    const { included, stores } = filesNamedIn(text);
    for (const name of included) reachable(resolve(path, "..", name)).forEach(queue.add, queue);
    // Git looks for a store from the top of the checkout that it runs in.
    const places = stores.flatMap((name) => [resolve(project, name), resolve(path, "../..", name)]);
    secrets.push(...places.flatMap(reachable).map((path) => ({ path, standIn: "" })));
  }
  return secrets.filter(({ path }) => !shown.includes(path));
}
