import { resolve } from "node:path";
import type { Git } from "./git.ts";

const SETTINGS = { ignore: "core.excludesfile", attributes: "core.attributesfile" };

function configFolder({ login }: Git): string {
  return `${login.XDG_CONFIG_HOME || `${login.HOME}/.config`}/git`;
}

/** Where git looks for the rules that the user has for every repository. It need not exist. */
export function rulesFile(git: Git, kind: keyof typeof SETTINGS): string {
  const named = git.setting(SETTINGS[kind])?.replace(/^~(?=\/)/, () => git.login.HOME);
  return resolve(git.folder, named ?? `${configFolder(git)}/${kind}`);
}

/** Where git looks for the user's configuration and the repository's, without what those include. */
export async function configFiles(git: Git): Promise<string[]> {
  const { GIT_CONFIG_GLOBAL: named, HOME } = git.login;
  const users = named ? [named] : [`${configFolder(git)}/config`, `${HOME}/.gitconfig`];
  return [...users, `${(await git.folders()).common}/config`];
}
