import { dirname, join, relative } from "node:path";
import type { SteeringFiles } from "./files.ts";
import type { Tree } from "./tree.ts";

const MAX_FILES = 20_000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;
const MAX_LINK_HOPS = 40;

/** "unchecked" is too large, unreadable, or no ordinary file, and always counts as changed. */
export type Content = { kind: "file" | "link"; bytes: Uint8Array } | { kind: "unchecked" };

/**
 * Reads the sensitive ones among `paths`, and any file at one of `scripts`, with all that they lead
 * to inside the tree: a folder's files, each link on the way to a link's target, and the files
 * that they name.
 */
export async function collect(
  tree: Tree,
  { paths, steering, scripts = [] }: {
    paths: string[];
    steering: SteeringFiles;
    scripts?: string[];
  },
): Promise<Map<string, Content>> {
  const { root } = tree;
  const found = new Map<string, Content>();
  // Whole folders are read from the tree, since git does not list everything in one.
  const pending = new Set(
    [...await tree.list(""), ...paths].flatMap((path) => steering.part(path) ?? []),
  );
  let budget = MAX_TOTAL_BYTES;

  async function readLink(path: string): Promise<string> {
    const bytes = (await tree.read(path, Infinity))!;
    found.set(path, { kind: "link", bytes });
    return new TextDecoder().decode(bytes);
  }

  /** Follows `target` from `folder`, noting each link. Null if it ends outside the root. */
  async function resolve(folder: string, target: string): Promise<string | null> {
    let at = join(root, folder);
    const steps = target.split("/");
    if (target.startsWith("/")) at = "/";
    for (let hops = 0; steps.length > 0 && hops < MAX_LINK_HOPS;) {
      const next = join(at, steps.shift()!);
      const path = next.startsWith(`${root}/`) && tree.spell(relative(root, next));
      if (path && await tree.kind(path) === "link") {
        const link = await readLink(path);
        steps.unshift(...link.split("/"));
        if (link.startsWith("/")) at = "/";
        hops++;
      } else at = path ? join(root, path) : next;
    }
    return steps.length === 0 && `${at}/`.startsWith(`${root}/`) ? relative(root, at) : null;
  }

  async function follow(folder: string, word: string): Promise<void> {
    const named = await resolve(folder, word);
    if (named && await tree.kind(named) === "file") pending.add(named);
  }

  async function visit(path: string, kind: string): Promise<void> {
    if (kind === "link") {
      const target = await resolve(dirname(path), await readLink(path));
      if (target !== null) pending.add(target);
      return;
    }
    if (kind === "folder") {
      for (const name of await tree.list(path)) if (name !== ".git") pending.add(join(path, name));
      return;
    }
    const bytes = kind === "file" && await tree.read(path, Math.min(MAX_FILE_BYTES, budget));
    found.set(path, bytes ? { kind: "file", bytes } : { kind: "unchecked" });
    if (!bytes) return;
    budget -= bytes.length;
    for (const { from, word } of steering.references(path, new TextDecoder().decode(bytes))) {
      await follow(from, word);
    }
  }

  for (const script of scripts) await follow("", script);
  let count = 0;
  for (const path of pending) {
    if (++count > MAX_FILES) return found.set(path, { kind: "unchecked" });
    const kind = await tree.kind(path);
    if (kind) await visit(path, kind).catch(() => found.set(path, { kind: "unchecked" }));
    // Git listed it, but under a name that is not UTF-8 and so cannot be opened from here.
    else if (path.includes("\ufffd")) found.set(path, { kind: "unchecked" });
  }
  return found;
}

/** What an agent CLI that loads those files would run, each with the file that says so. */
export function commandsIn(files: Map<string, Content>, steering: SteeringFiles): string[] {
  return [...files].flatMap(([path, content]) =>
    content.kind === "file"
      ? steering.commands(new TextDecoder().decode(content.bytes))
        .map((command) => `${path}: ${command}`)
      : []
  );
}
