/** From the private git folder into the user's repository: objects, the one branch, and the index. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { lstat } from "../../../base/files.ts";
import type { Git } from "../../../core/git/git.ts";
import { inScratch, objectsAside } from "../../../core/git/scratch.ts";
import { type Inside, textIn } from "./inside.ts";
import { removeAll } from "./layout.ts";
import { refusal, REFUSALS } from "./refusals.ts";

const TIMEOUT_MS = 10 * 60_000;
const MAX_LOG_BYTES = 16 * 1024 * 1024;
const MAX_LOGGED_COMMITS = 200;
const MAX_REASON_LENGTH = 200;
const MAX_LFS_FILES = 10_000;
const MADE = /^\w+ (\w+) [^\t\n]*\t((?:commit|revert|merge|pull|rebase|cherry-pick|am)\b.*)/gm;

/**
 * Brings in what `wanted` needs beyond `known`. It is all checked apart from the repository first.
 * Only then is it unpacked there, one whole object at a time, as a commit made there would be.
 */
export async function takeObjects(
  git: Git,
  inside: Inside,
  { wanted, known }: { wanted: [id: string, type: "commit" | "tree"][]; known: string[] },
): Promise<void> {
  const ids = wanted.map(([id]) => id);
  const pack = await inside.run(
    // If it fails, so does the check of what it gave.
    "git pack-objects --revs --local --window=0 --missing=allow-any --quiet --stdout; true",
    [],
    [...ids, "--not", ...known, ""].join("\n"),
  );
  const isPartial = git.config.some(({ key }) => /\.(promisor|partialclone)$/.test(key));
  const unsound = REFUSALS["contained-git-unsound"];
  await inScratch(inside.layout.scratch, async (folder) => {
    const env = { ...await objectsAside(git, folder), GIT_ALLOW_PROTOCOL: "none" };
    const options = { env, timeoutMs: TIMEOUT_MS, otherwise: unsound };
    const check = isPartial ? "--fsck-objects" : "--strict";
    await git.text(["index-pack", "--stdin", check], { ...options, input: pack });
    const input = `${ids.join("\n")}\n`;
    const types = await git.text(["cat-file", "--batch-check=%(objecttype)"], {
      ...options,
      input,
    });
    if (types !== wanted.map(([, type]) => type).join("\n")) throw refusal("contained-git-unsound");
    const missing = isPartial ? ["--missing=allow-promisor"] : [];
    const range = [...ids, "--not", "--all", ...known];
    await git.text(["rev-list", "--objects", "--quiet", ...missing, ...range], options);
  });
  await takeLfsFiles(git, inside);
  await git.text(["unpack-objects", "-q"], { input: pack, timeoutMs: TIMEOUT_MS });
}

/**
 * The branch goes by each commit that the agent made, so that its reflog tells them from commits
 * that it merged, as that of any agent does.
 */
export async function takeBranch(
  git: Git,
  { layout }: Inside,
  { branch, from, to }: { branch: string; from: string; to: string },
): Promise<void> {
  const reasons = new Map<string, string>();
  for (const [, id, reason] of textIn(layout, "logs/HEAD", MAX_LOG_BYTES)?.matchAll(MADE) ?? []) {
    const text = reason.slice(0, MAX_REASON_LENGTH).toWellFormed().replace(/\p{Cc}/gu, " ");
    if (!reasons.has(id)) reasons.set(id, text);
  }
  const added = await git.text(["rev-list", "--reverse", "--topo-order", `${from}..${to}`, "--"]);
  const steps = added.split("\n").filter((id) => reasons.has(id)).slice(-MAX_LOGGED_COMMITS);
  for (const id of new Set([...steps, to])) {
    const reason = reasons.get(id) ?? "reset: moved by a contained agent";
    await git.text(["update-ref", "--no-deref", "-m", reason, `refs/heads/${branch}`, id, from], {
      otherwise: REFUSALS["branch-moved"],
    });
    from = id;
  }
}

/** Makes the user's index of the worktree hold `tree`. It touches no file. */
export async function takeIndex(git: Git, tree: string): Promise<void> {
  const changes = await git.bytes([
    "diff-index",
    "--cached",
    "-z",
    "--ignore-submodules=none",
    tree,
  ]);
  const links = changes.toString("latin1").matchAll(/(?<=^|\0):160000 \d+ (\w+) [^\0]*\0([^\0]*)/g);
  await enterLinks(git, [...links].map(([, id, path]) => `160000 ${id}\t${path}`), true);
  // Unlike read-tree, this keeps a sparse checkout's absent files from looking deleted.
  await git.text(["reset", "--quiet", "--no-refresh", tree, "--", "."], { timeoutMs: TIMEOUT_MS });
}

/**
 * The agent can put a repository of its own where the index has a submodule, and `git status` would
 * run what that one configures. No git looks into an entry that is assumed to be unchanged.
 */
export async function shieldLinks(git: Git, isShielded: boolean): Promise<void> {
  const entries = (await git.bytes(["ls-files", "-z", "-v", "--stage"])).toString("latin1");
  const links = [...entries.matchAll(/(?<=^|\0)([Hh]) (160000 [^\0]*)/g)]
    .filter(([, tag]) => (tag === "h") !== isShielded);
  await enterLinks(git, links.map(([, , entry]) => entry), isShielded);
}

async function enterLinks(git: Git, entries: string[], isShielded: boolean): Promise<void> {
  if (entries.length === 0) return;
  await git.text(["update-index", "-z", "--index-info"], {
    input: Buffer.from(`${entries.join("\0")}\0`, "latin1"),
    config: [["core.ignoreStat", String(isShielded)]],
  });
}

/** Each is named by its hash, and one that is not what its name says is left behind. */
async function takeLfsFiles(git: Git, inside: Inside): Promise<void> {
  const { repository, temp } = inside.layout;
  if (!await lstat(`${repository}/lfs/objects`)) return;
  const store = resolve((await git.folders()).common, git.setting("lfs.storage") ?? "lfs");
  const listing = await inside.run("find lfs/objects -type f; true");
  const lacking = [
    ...listing.toString().matchAll(/^lfs\/(objects\/(\w\w)\/(\w\w)\/(\2\3\w{60}))$/gm),
  ]
    .filter(([, path]) => !existsSync(`${store}/${path}`));
  if (lacking.length > MAX_LFS_FILES) throw refusal("contained-git-too-large");
  const [copy, draft] = [
    `${temp}/large`,
    `${store}/tmp/pond-${inside.layout.top.split("/").at(-1)}`,
  ];
  for (const [from, path, , , id] of lacking) {
    await removeAll(copy);
    await inside.run('cp "$1" "$2"', [from, copy]);
    if (!(await lstat(copy))?.isFile) continue;
    await Deno.mkdir(dirname(draft), { recursive: true });
    await Deno.copyFile(copy, draft);
    const hash = createHash("sha256");
    for await (const chunk of (await Deno.open(draft)).readable) hash.update(chunk);
    if (hash.digest("hex") === id) {
      await Deno.chmod(draft, 0o644);
      await Deno.mkdir(dirname(`${store}/${path}`), { recursive: true });
      await Deno.rename(draft, `${store}/${path}`);
    }
    await Promise.all([removeAll(copy), removeAll(draft)]);
  }
}
