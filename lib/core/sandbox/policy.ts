/** The one policy that every back end enforces. It is an allow-list: what it does not name is shut. */
import { dirname } from "node:path";
import { isWithin, isWithinAny, outermost, realPath } from "../../base/paths.ts";
import { sandboxSystem } from "../../os/platform/sandbox.ts";
import type { Environment } from "../../os/platform/system.ts";
import { sandboxEnvironment } from "../../os/process/environment.ts";
import { refusal } from "../refusals.ts";
import { credentialStores } from "./credentials.ts";
import type { Secret } from "./secrets.ts";
import { pathFolders, toolchains } from "./toolchains.ts";

/** Every path but those in `alsoRead` is a real one. */
interface Facts {
  bundle: string;
  project: string;
  /** The git folder that the project shares with the repository's other worktrees. */
  gitFolder: string | null;
  workspace: string;
  temp: string;
  home: string;
  pondHome: string;
  /** Where the parts of the Pond folder are that links have put outside it. */
  pondParts?: string[];
  /** The folder inside the Pond folder whose worktrees may be projects. */
  worktrees: string;
  login: Environment;
  /** What the agent's own program needs in order to run a command. */
  alsoRead: string[];
}

export interface Policy {
  read: string[];
  write: string[];
  /** Other spellings of readable paths, such as /bin for /usr/bin. */
  links: [path: string, target: string][];
  /** Folders that show nothing but the grants inside them. */
  hidden: string[];
  credentials: string[];
  /** Shut although they lie inside a grant, by a back end that can. See `findSecrets`. */
  secrets?: Secret[];
  env: Environment;
}

export function makePolicy(facts: Facts): Policy {
  const { bundle, project, gitFolder, workspace, temp, home, pondHome, worktrees, login } = facts;
  const credentials = credentialStores(home, login);
  const ponds = [pondHome, ...facts.pondParts ?? []];
  const holdsPrivate = (path: string): boolean =>
    [home, ...ponds, ...credentials].some((place) => isWithin(place, path));
  const mayShow = (path: string): boolean =>
    !holdsPrivate(path) && !isWithinAny(path, [...credentials, "/proc", "/dev", "/sys"]) &&
    (!isWithinAny(path, ponds) || isWithin(dirname(path), worktrees));

  const own = [project, ...(gitFolder ? [gitFolder] : [])];
  if (!own.every(mayShow)) throw refusal("sandbox-project");

  /** A system folder that has the home folder inside it is granted piece by piece. */
  const around = (path: string): string[] =>
    !holdsPrivate(path)
      ? [path]
      : [home, ...ponds, ...credentials].includes(path)
      ? []
      : [...Deno.readDirSync(path)].flatMap(({ name }) => around(`${path}/${name}`));

  const tools = toolchains(login, facts);
  const spelled = [...sandboxSystem.readable.flatMap(around), ...tools.paths, ...facts.alsoRead];
  const granted = new Map(spelled.flatMap((path): [string, string][] => {
    const real = realPath(path);
    return real && mayShow(real) ? [[path, real]] : [];
  }));
  const read = outermost([...granted.values(), ...own, bundle]);
  const aliases = outermost([...granted.keys()].filter((path) => !isWithinAny(path, read)));
  return {
    read,
    write: [workspace, temp],
    links: aliases.map((path) => [path, granted.get(path)!]),
    hidden: outermost([home, ...ponds]).filter((path) => path !== "/"),
    credentials,
    env: { ...tools.env, ...sandboxEnvironment(login, pathFolders(login), facts) },
  };
}
