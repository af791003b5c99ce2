/** Takes the skills out of a repository with no checkout, so no hook, filter or submodule runs. */
import { basename, dirname } from "node:path";
import { makeParents } from "../../base/files.ts";
import { foldersDownTo, isWithin } from "../../base/paths.ts";
import { InnerPath } from "../../base/text/checked.ts";
import { troubleOf } from "../../base/trouble.ts";
import { readBlobs } from "../../core/git/blobs.ts";
import { Git, REMOTE_CAUSES } from "../../core/git/git.ts";
import type { Environment } from "../../os/platform/system.ts";
import { MAX_SOURCE_BYTES, MAX_SOURCE_FILES, MAX_SOURCE_SKILLS } from "./limits.ts";
import { skillName } from "./names.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { isManifestName } from "./skill.ts";
import type { Repository } from "./source.ts";

const FETCH_TIMEOUT_MS = 300_000;
const LINK_MODE = "120000";

interface Blob {
  mode: string;
  id: string;
  size: number;
  /** From the repository's root, with a leading slash. */
  path: string;
}

/** Returns the folder, inside the empty folder `into`, that holds what was asked for. */
export async function download(
  { url, ref, under }: Repository,
  { into, login }: { into: string; login: Environment },
): Promise<string> {
  const store = `${into}/.objects`;
  await (await Git.at(into, login)).text(["init", "--quiet", "--bare", "--template=", store]);
  const git = await Git.at(store, login);
  const env = { GIT_DIR: store };
  await git.text(
    ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, ref],
    {
      env,
      timeoutMs: FETCH_TIMEOUT_MS,
      causes: [[/couldn't find remote ref/, REFUSALS["no-such-branch"]], ...REMOTE_CAUSES],
    },
  );
  const blobs = skillBlobs(await git.list(["ls-tree", "-rlz", "FETCH_HEAD"], { env }), under);
  const contents = await readBlobs(git, blobs.map(({ id }) => id), REFUSALS["git-failed"]);
  // A skill at the root with no name of its own takes the repository's.
  const root = `${into}/${skillName(basename(url).replace(/^.*:|\.git$/g, "")) || "_"}`;
  for (const [index, { mode, path }] of blobs.entries()) {
    try {
      if (!await makeParents(root, InnerPath.parse(path.slice(1)))) throw new Error("in the way");
      await Deno.mkdir(root, { recursive: true });
      if (mode === LINK_MODE) {
        await Deno.symlink(new TextDecoder().decode(contents[index]), root + path);
      } else {
        const options = { createNew: true, mode: mode === "100755" ? 0o755 : 0o644 };
        await Deno.writeFile(root + path, contents[index], options);
      }
    } catch (error) {
      throw troubleOf(error) ?? refusal("skill-odd-file");
    }
  }
  return under ? `${root}/${under}` : root;
}

function skillBlobs(listing: string[], under: string): Blob[] {
  const all = listing.flatMap((line): Blob[] => {
    const [, mode, id, size, path] = line.match(/^(\d+) blob (\w+) +(\d+)\t(.*)$/s) ?? [];
    return id ? [{ mode, id, size: Number(size), path: `/${path}` }] : [];
  });
  const roots = all.filter(({ path }) => isManifestName(basename(path)))
    .map(({ path }) => dirname(path)).filter((folder) => isWithin(folder, `/${under}`));
  if (roots.length === 0) throw refusal("skill-none-found");
  if (roots.length > MAX_SOURCE_SKILLS) throw refusal("skill-source-too-large");
  const isRoot = Set.prototype.has.bind(new Set(roots));
  const blobs = all.filter(({ path }) => foldersDownTo(dirname(path)).some(isRoot));
  const bytes = blobs.reduce((sum, { size }) => sum + size, 0);
  if (blobs.length > MAX_SOURCE_FILES || bytes > MAX_SOURCE_BYTES) {
    throw refusal("skill-source-too-large");
  }
  return blobs;
}
