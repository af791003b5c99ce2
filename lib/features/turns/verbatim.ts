/** Makes git store and write a file's very bytes, which is what lets a rewind be exact. */
import type { Buffer } from "node:buffer";
import type { Setting } from "../../core/git/config_guard.ts";
import type { Git, GitOptions } from "../../core/git/git.ts";
import { ENCRYPTING_NAME } from "../../core/git/unfiltered.ts";
import { CHECKOUT } from "../../core/git/worktree.ts";
import { listOf, pathsIn } from "./paths.ts";

const CONVERSIONS = ["text", "crlf", "eol", "ident", "filter", "working-tree-encoding"];
const FROM_REPOSITORY = /^core\.(filemode|symlinks|ignorecase|precomposeunicode|sharedrepository)$/;
const PLAIN_INDEX: Setting[] = [
  ["core.splitIndex", "false"],
  ["core.untrackedCache", "false"],
  ["core.ignoreStat", "false"],
  ["core.checkStat", "default"],
  ["core.trustCtime", "true"],
  ["core.sparseCheckout", "false"],
  ["core.safecrlf", "false"],
  ["index.sparse", "false"],
  ["index.skipHash", "true"],
];

/** Two ways to run git on an index that is not the worktree's own. */
export interface Ways {
  /** With the repository's attributes and filters. */
  usual: GitOptions;
  verbatim: GitOptions;
}

/** Only a git folder's own attributes overrule a worktree's, so one is made in the empty `folder`. */
export async function waysOn(
  git: Git,
  { index, folder }: { index: string; folder: string },
): Promise<Ways> {
  const { common } = await git.folders();
  for (const name of ["refs", "info"]) Deno.mkdirSync(`${folder}/${name}`);
  Deno.writeTextFileSync(`${folder}/HEAD`, "ref: refs/heads/none\n");
  const unset = CONVERSIONS.map((name) =>
    ["text", "crlf"].includes(name) ? `-${name}` : `!${name}`
  );
  Deno.writeTextFileSync(`${folder}/info/attributes`, `* ${unset.join(" ")}\n`);
  if (git.setting("extensions.objectformat") === "sha256") {
    const config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n";
    Deno.writeTextFileSync(`${folder}/config`, config);
  }
  const env = { GIT_INDEX_FILE: index, GIT_WORK_TREE: git.folder };
  const copied = git.config.filter(({ key }) => FROM_REPOSITORY.test(key));
  return {
    usual: { ...CHECKOUT, env, config: PLAIN_INDEX },
    verbatim: {
      ...CHECKOUT,
      env: { ...env, GIT_DIR: folder, GIT_OBJECT_DIRECTORY: `${common}/objects` },
      config: [...copied.map(({ key, value }): Setting => [key, value]), ...PLAIN_INDEX],
    },
  };
}

/** These filters lose nothing, and keep large files and secrets out of git's objects. */
function isKept(filter: string): boolean {
  return filter === "lfs" || ENCRYPTING_NAME.test(filter);
}

/** Those of `paths` that go through their filter after all. */
export async function filteredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  const hasOne = git.config.some(({ key }) => isKept(key.match(/^filter\.(.*)\.\w+$/)?.[1] ?? ""));
  if (!hasOne || paths.length === 0) return new Set();
  const found = await attributesOf(git, listOf(paths), "filter");
  return new Set(found.filter(({ value }) => isKept(value)).map(({ path }) => path));
}

/** The listed paths whose bytes may differ from what git has stored for them, filtered ones aside. */
export async function convertedAmong(git: Git, listing: Buffer): Promise<string[]> {
  const found = await attributesOf(git, listing, "--all");
  const filtered = new Set(
    found.filter(({ name, value }) => name === "filter" && isKept(value)).map(({ path }) => path),
  );
  const convertsAll = !/^(false|no|off|0)$/i.test(git.setting("core.autocrlf") ?? "false");
  const converted = found.filter(({ name, value }) =>
    CONVERSIONS.includes(name) && value !== "unset"
  );
  return (convertsAll ? pathsIn(listing) : converted.map(({ path }) => path))
    .filter((path) => !filtered.has(path));
}

async function attributesOf(git: Git, input: Buffer, which: string) {
  const output = await git.bytes(["check-attr", "-z", "--stdin", which], { input });
  return [...output.toString("latin1").matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)]
    .map(([, path, name, value]) => ({ path, name, value }));
}
