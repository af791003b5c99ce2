/** Whether what an npm command unpacks follows from files alone, and from which. */
import { createHash } from "node:crypto";
import { existsSync, globSync } from "node:fs";
import * as z from "zod";
import { smallText } from "../../base/files.ts";

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const PLAIN_OPTION =
  /^(-s|-q|--(silent|quiet|verbose|production|offline|prefer-offline|legacy-peer-deps|ignore-scripts|foreground-scripts|(no-)?(audit|fund|progress|color|save|optional)|(audit|fund|progress|color|loglevel|omit|include|cache|registry)=.+))$/;
const SCRIPTS = ["install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"];
/** These run before packages are unpacked, or only if some are. */
const EARLY_SCRIPTS = ["preinstall", "predependencies", "dependencies", "postdependencies"];

export const Manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).default({}),
  workspaces: z.union([
    z.array(z.string()),
    z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
  ]).default([]).catch(["**"]),
});

export const Lock = z.looseObject({
  lockfileVersion: z.literal([2, 3]),
  packages: z.record(
    z.string(),
    z.looseObject({
      resolved: z.string().optional(),
      integrity: z.string().optional(),
      link: z.boolean().optional(),
      optional: z.boolean().optional(),
      inBundle: z.boolean().optional(),
      hasInstallScript: z.boolean().optional(),
      bin: z.record(z.string(), z.string()).optional(),
    }),
  ),
});
export type Lock = z.infer<typeof Lock>;

export interface Plan {
  /** The half of the key that files decide. */
  keyStart: string;
  /** The `node_modules` of workspaces and other linked folders. */
  inner: string[];
  /** Whether npm may have more to do: scripts to run, or an optional package to try again. */
  hasMore: boolean;
}

export function parsed<T>(text: string | null, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text?.replace(/^\ufeff/, "") ?? ""));
  } catch {
    return undefined;
  }
}

export function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  return parsed(smallText(file, MAX_INPUT_BYTES), schema);
}

/** For an install in `folder` with these options. A string says why there is none. */
export async function planInstall(
  folder: string,
  options: string[],
): Promise<Plan | string> {
  const joined = options.join("\0").replace(/(--omit|--include|--loglevel|--cache)\0/g, "$1=");
  if (joined && !joined.split("\0").every((word) => PLAIN_OPTION.test(word))) {
    return "the command names a package, or has an option that Pond does not know";
  }
  const manifest = readJson(`${folder}/package.json`, Manifest);
  const lock = readJson(`${folder}/package-lock.json`, Lock);
  if (!manifest || !lock || existsSync(`${folder}/npm-shrinkwrap.json`)) {
    return "it needs a package.json and a package-lock.json of version 2 or 3, with no shrinkwrap";
  }
  if (EARLY_SCRIPTS.some((name) => name in manifest.scripts)) {
    return "package.json has a preinstall or dependencies script";
  }
  const files = ["package.json", "package-lock.json"];
  const linked = new Set<string>();
  for (
    const [path, { link, inBundle, integrity, resolved = "" }] of Object.entries(lock.packages)
  ) {
    if (link) linked.add(resolved);
    else if (inBundle || !path.includes("node_modules/")) continue;
    else if (!integrity || !/^(https?:|file:|$)/.test(resolved)) {
      return "a package comes from git, or has no checksum in the lock file";
    } else if (resolved.startsWith("file:")) files.push(resolved.slice("file:".length));
  }
  const patterns = manifest.workspaces.map((pattern) => `${pattern}/package.json`);
  files.push(
    ...[...linked].map((path) => `${path}/package.json`),
    ...globSync(patterns, { cwd: folder, exclude: ["**/node_modules"] }).sort(),
  );
  const inner = [...linked].map((path) => `${folder}/${path}/node_modules`);
  if ([`${folder}/node_modules`, ...inner].some((path) => existsSync(path))) {
    return "node_modules is there already";
  }

  const key = createHash("sha256");
  for (const file of files) {
    const path = file.startsWith("/") ? file : `${folder}/${file}`;
    const info = await Deno.stat(path).catch(() => null);
    if (!info?.isFile || info.size > MAX_INPUT_BYTES) {
      return "a local package is missing, or is over 64 MiB";
    }
    key.update(`\0${file}\0${info.size}\0`).update(await Deno.readFile(path));
  }
  const hasMore = linked.size > 0 ||
    Object.values(lock.packages).some(({ optional }) => optional) ||
    existsSync(`${folder}/binding.gyp`) ||
    SCRIPTS.some((name) => name in manifest.scripts);
  return { keyStart: key.digest("hex").slice(0, 32), inner, hasMore };
}
