/** The installed skills: one folder each, in the Pond folder. Agents can edit them there. */
import { lstat } from "../../base/files.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Home } from "../../os/home.ts";
import { readBundle } from "./bundle.ts";
import { isSkillName } from "./names.ts";
import { isRefusal, refusal } from "./refusals.ts";
import { describeSkill, type Skill, type SkillInfo } from "./skill.ts";

/** A skill whose files were edited into something that cannot be used. It can still be removed. */
export interface DamagedSkill {
  name: string;
  problem: string;
}

export function skillFolder(home: Home, name: string): string {
  if (!isSkillName(name)) throw refusal("no-such-skill");
  return `${home.skills}/${name}`;
}

/** Reads no skill, so it is cheap enough for every prompt. */
export async function skillNames(home: Home): Promise<string[]> {
  const entries = await Array.fromAsync(Deno.readDir(home.skills)).catch(() => []);
  return entries.filter(({ name, isDirectory }) => isDirectory && isSkillName(name))
    .map(({ name }) => name).sort();
}

/** Reads the whole skill once. Compare its hash with the approved one, then activate this value. */
export async function loadSkill(home: Home, name: string): Promise<Skill> {
  const folder = skillFolder(home, name);
  if (!(await lstat(folder))?.isDirectory) throw refusal("no-such-skill");
  const skill = describeSkill(await readBundle(folder), name);
  return { ...skill, info: { ...skill.info, name } };
}

export async function listSkills(home: Home): Promise<(SkillInfo | DamagedSkill)[]> {
  const listed: (SkillInfo | DamagedSkill)[] = [];
  for (const name of await skillNames(home)) {
    try {
      listed.push((await loadSkill(home, name)).info);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message } = isRefusal(error, "skill-none-found") ? refusal("skill-emptied") : error;
      listed.push({ name, problem: message });
    }
  }
  return listed;
}

/** Its workspaces stay, and so does the copy that an agent is using. */
export async function removeSkill(home: Home, name: string): Promise<void> {
  const folder = skillFolder(home, name);
  const leaving = `${home.skills}/.removed-${crypto.randomUUID()}`;
  await Deno.rename(folder, leaving).catch((error) => {
    throw error instanceof Deno.errors.NotFound ? refusal("no-such-skill") : error;
  });
  await Deno.remove(leaving, { recursive: true });
}
