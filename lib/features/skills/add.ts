import { basename, relative } from "node:path";
import { lstat } from "../../base/files.ts";
import { Refusal } from "../../base/refusal.ts";
import { someOf } from "../../base/text/some_of.ts";
import { visible } from "../../base/text/visible.ts";
import { inScratch } from "../../core/git/scratch.ts";
import type { Home } from "../../os/home.ts";
import type { Environment } from "../../os/platform/system.ts";
import { placeBundle, readBundle } from "./bundle.ts";
import { download } from "./download.ts";
import { MAX_SOURCE_DEPTH, MAX_SOURCE_FOLDERS, MAX_SOURCE_SKILLS } from "./limits.ts";
import { outsideReferences } from "./outside.ts";
import { refusal } from "./refusals.ts";
import { describeSkill, isManifestName, type SkillInfo } from "./skill.ts";
import { parseFolder, parseRepository } from "./source.ts";
import { skillFolder } from "./store.ts";

const NOT_SEARCHED = /^(\.git|node_modules|__MACOSX|\.?venv)$/;

export interface Added {
  /** `notes` are sentences for the user, safe to print. */
  added: (SkillInfo & { replaced: boolean; notes: string[] })[];
  /** Those of several that were refused. `folder` is safe to print. */
  refused: { folder: string; problem: string }[];
}

/**
 * Adds every skill in a folder or repository, each whole or not at all, and runs nothing of theirs.
 * One with the name of an installed skill replaces it. Throws if none could be added.
 */
export async function addSkills(
  home: Home,
  where: string,
  { cwd, login }: { cwd: string; login: Environment },
): Promise<Added> {
  const repository = parseRepository(where);
  if (!repository) return addFrom(home, await parseFolder(where, { cwd, home: login.HOME }));
  // Not in the scratch folder, which a daemon that starts meanwhile would empty.
  const downloads = `${home.skills}/.downloads`;
  await Deno.mkdir(downloads, { recursive: true, mode: 0o700 });
  return inScratch(
    downloads,
    async (into) => addFrom(home, await download(repository, { into, login })),
  );
}

async function addFrom(home: Home, source: string): Promise<Added> {
  const result: Added = { added: [], refused: [] };
  let firstRefusal: Refusal | undefined;
  const { found, linked } = await findSkills(source);
  for (const link of linked) {
    const { message } = firstRefusal = refusal("skill-linked");
    result.refused.push({ folder: visible(relative(source, link)), problem: message });
  }
  for (const folder of found) {
    try {
      const { info, bundle } = describeSkill(await readBundle(folder), basename(folder));
      const twin = result.added.find(({ name }) => name === info.name);
      // Repositories often carry one skill twice, for different agents.
      if (twin?.hash === info.hash) continue;
      if (twin) throw refusal("skill-name-twice");
      const place = skillFolder(home, info.name);
      const replaced = await lstat(place) !== null;
      await placeBundle(bundle, place, { replace: true });
      result.added.push({
        ...info,
        replaced,
        notes: notesOn(info, outsideReferences(bundle, folder)),
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      firstRefusal ??= error;
      result.refused.push({ folder: visible(relative(source, folder)), problem: error.message });
    }
  }
  if (result.added.length === 0) throw firstRefusal ?? refusal("skill-none-found");
  return result;
}

function notesOn({ compatibility }: SkillInfo, outside: string[]): string[] {
  return [
    compatibility && `It says that it needs: ${compatibility}`,
    outside.length > 0 &&
    `It refers to files outside its own folder, which it will not be able to read: ${
      someOf(outside.map(visible))
    }. Copy them into it, change the references, and add it again.`,
  ].filter((note): note is string => Boolean(note));
}

/** The nearest first. It follows no link, and a SKILL.md inside a skill is one of its files. */
async function findSkills(source: string): Promise<{ found: string[]; linked: string[] }> {
  const [found, linked]: string[][] = [[], []];
  const queue = [{ folder: source, depth: 0 }];
  for (const { folder, depth } of queue) {
    const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
    if (entries.some(({ name, isDirectory }) => !isDirectory && isManifestName(name))) {
      found.push(folder);
    } else if (depth < MAX_SOURCE_DEPTH) {
      for (const { name } of entries.filter(({ isSymlink }) => isSymlink)) {
        if (await lstat(`${folder}/${name}/SKILL.md`)) linked.push(`${folder}/${name}`);
      }
      const names = entries.filter(({ isDirectory }) => isDirectory).map(({ name }) => name);
      for (const name of names.filter((name) => !NOT_SEARCHED.test(name)).sort()) {
        queue.push({ folder: `${folder}/${name}`, depth: depth + 1 });
      }
    }
    if (queue.length > MAX_SOURCE_FOLDERS || found.length > MAX_SOURCE_SKILLS) {
      throw refusal("skill-source-too-large");
    }
  }
  return { found, linked };
}
