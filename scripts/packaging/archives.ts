/** A release's archives, and the list of their checksums. */
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { basename, dirname } from "node:path";
import { VERSION } from "../../lib/base/version.ts";
import { run } from "./run.ts";
import { HOST, type Target } from "./targets.ts";

/** Marks an archive that is not what Homebrew should install. */
export type Variant = "bundled" | "unsigned" | "unnotarized";

export function archiveName(target: Target, variant?: Variant): string {
  return `pond-${VERSION}-${target.name}${variant ? `-${variant}` : ""}.tar.gz`;
}

/** Packs `folder` as the archive's one top entry, with nothing of who built it. */
export async function pack(folder: string, archive: string): Promise<void> {
  const anonymous = HOST.os === "darwin"
    ? ["--uid=0", "--gid=0", "--no-xattrs", "--no-mac-metadata"]
    : ["--owner=0", "--group=0"];
  await run("chmod", ["-R", "u+rwX,go=rX", folder]);
  // Packed aside, so that a run that fails leaves no half archive to be listed.
  const part = `${archive}.part`;
  await run("tar", ["-czf", part, "--numeric-owner", ...anonymous, basename(folder)], {
    cwd: dirname(folder),
  });
  Deno.renameSync(part, archive);
}

/** The SHA-256 of each archive of this version in `folder`, by name. */
export function checksums(folder: string): Map<string, string> {
  const digest = (name: string) =>
    createHash("sha256").update(Deno.readFileSync(`${folder}/${name}`)).digest("hex");
  const names = globSync(`pond-${VERSION}-*.tar.gz`, { cwd: folder }).sort();
  return new Map(names.map((name) => [name, digest(name)]));
}
