/** A skill's files, held in memory so that what was hashed is what is written. */
import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { isWithin, realPath } from "../../base/paths.ts";
import { Refusal } from "../../base/refusal.ts";
import { visible } from "../../base/text/visible.ts";
import { troubleOf } from "../../base/trouble.ts";
import { MAX_BUNDLE_BYTES, MAX_BUNDLE_DEPTH, MAX_BUNDLE_FILES } from "./limits.ts";
import { refusal, type RefusalCode } from "./refusals.ts";

interface BundleFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

/** Sorted by path. */
export type Bundle = BundleFile[];

const LEFT_OUT = /^(\.git|\.DS_Store|__MACOSX|__pycache__|\.venv|Icon\r)$/i;

/** A link to something inside the folder is read as a copy of it. */
export async function readBundle(folder: string): Promise<Bundle> {
  const files: Bundle = [];
  const seen = new Set<string>();
  let size = 0;

  async function walk(root: string, from: string, names: string[]): Promise<void> {
    if (names.length > MAX_BUNDLE_DEPTH) throw refusal("skill-too-large");
    for await (const { name } of Deno.readDir(from)) {
      if (LEFT_OUT.test(name)) continue;
      const path = [...names, name].join("/");
      // On a Mac, two names that differ by case or composition are one file.
      const folded = path.normalize().toLowerCase();
      const refuse = (code: RefusalCode) => refusal(code, `${visible(JSON.stringify(path))}:`);
      if (/[\p{Cc}\ufffd]/u.test(name) || seen.has(folded)) throw refuse("skill-odd-file");
      seen.add(folded);
      const real = realPath(`${from}/${name}`);
      if (!real || !isWithin(real, root) || isWithin(from, real)) throw refuse("skill-link");
      const info = await Deno.lstat(real);
      if (seen.size - files.length > MAX_BUNDLE_FILES) throw refusal("skill-too-large");
      if (info.isDirectory) {
        await walk(root, real, [...names, name]);
        continue;
      }
      if (!info.isFile) throw refuse("skill-odd-file");
      size += info.size;
      if (size > MAX_BUNDLE_BYTES || files.length === MAX_BUNDLE_FILES) {
        throw refusal("skill-too-large");
      }
      files.push({ path, bytes: await Deno.readFile(real), executable: (info.mode! & 0o100) > 0 });
    }
  }

  try {
    const root = await Deno.realPath(folder);
    await walk(root, root, []);
  } catch (error) {
    throw error instanceof Refusal ? error : troubleOf(error) ?? refusal("skill-unreadable");
  }
  return files.sort((a, b) => a.path < b.path ? -1 : 1);
}

/** SHA-256 over every file's path, executable bit and content. */
export function hashBundle(bundle: Bundle): string {
  const hash = createHash("sha256");
  for (const { path, bytes, executable } of bundle) {
    hash.update(`${executable ? "x" : "-"} ${bytes.length} ${path}\0`).update(bytes);
  }
  return hash.digest("hex");
}

/** Puts the bundle at `folder`, which without `replace` must be free. No reader sees a part of it. */
export async function placeBundle(
  bundle: Bundle,
  folder: string,
  { replace = false }: { replace?: boolean } = {},
): Promise<void> {
  await Deno.mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const staging = await Deno.makeTempDir({ dir: dirname(folder), prefix: ".staging-" });
  try {
    for (const { path, bytes, executable } of bundle) {
      const file = `${staging}/new/${path}`;
      await Deno.mkdir(dirname(file), { recursive: true });
      await Deno.writeFile(file, bytes, { createNew: true, mode: executable ? 0o755 : 0o644 });
    }
    if (replace) await Deno.rename(folder, `${staging}/old`).catch(() => {});
    await Deno.rename(`${staging}/new`, folder).catch(async (error) => {
      await Deno.rename(`${staging}/old`, folder).catch(() => {});
      throw error;
    });
  } finally {
    await Deno.remove(staging, { recursive: true });
  }
}
