import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Bundle } from "./bundle.ts";
import { MAX_MANIFEST_BYTES } from "./limits.ts";

const LEADS_UP = /(?<!\.)(?:\.\.\/)+[\p{L}\p{N}_][\p{L}\p{N}\p{M}_./-]*/gu;

/**
 * The paths, from the skill's `folder`, of files outside it that its text refers to. An example's
 * `../utils` is none: a path counts if it names a document or something that is there.
 */
export function outsideReferences(bundle: Bundle, folder: string): string[] {
  const paths = bundle
    .filter(({ bytes }) => bytes.length <= MAX_MANIFEST_BYTES && !bytes.includes(0))
    .flatMap(({ path, bytes }) =>
      (new TextDecoder().decode(bytes).match(LEADS_UP) ?? [])
        .map((word) => join(dirname(path), word.replace(/[./]+$/, "")))
    );
  return [...new Set(paths)].filter((path) =>
    path.startsWith("../") && (/\.md$/i.test(path) || existsSync(join(folder, path)))
  );
}
