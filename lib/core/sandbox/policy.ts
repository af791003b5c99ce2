/** The one policy that every back end enforces. It is an allow-list: what it does not name is shut. */
import { dirname } from "node:path";
import { isWithin, isWithinAny, outermost, realPath } from "../../base/paths.ts";
import { sandboxSystem } from "../../os/platform/sandbox.ts";
import type { Environment } from "../../os/platform/system.ts";
import { sandboxEnvironment, skillEnvironment } from "../../os/process/environment.ts";
import { refusal } from "../refusals.ts";
import { credentialStores } from "./credentials.ts";
import type { Secret } from "./secrets.ts";
import type { SharedEtc } from "./shared_etc.ts";
import { pathFolders, toolchains } from "./toolchains.ts";

/** Every path but those in `alsoRead` is a real one. */
export interface Surroundings {
  project: string;
  /** The git folder that the project shares with the repository's other worktrees. */
  gitFolder: string | null;
  home: string;
  pondHome: string;
  /** Where the parts of the Pond folder are that links have put outside it. */
  pondParts?: string[];
  /** The folder inside the Pond folder whose worktrees may be projects. */
  worktrees: string;
  /** Where the agent CLIs keep conversations. They are shut as credentials are. */
  conversations?: string[];
  login: Environment;
  /** What the agent's own program needs in order to run a command. */
  alsoRead: string[];
}

interface SkillFacts extends Surroundings {
  bundle: string;
  workspace: string;
  temp: string;
}

/** A path that stays as it is, although it lies in a writable folder. It is real, and not a link. */
export interface Fixed {
  path: string;
  /** The file to show in its place. */
  from?: string;
  /** Whether an empty folder may stand there while it is missing, for a back end that needs one. */
  isReserved?: boolean;
}

/** What the commands of a contained agent share. A policy with no room has no network or socket. */
export interface Room {
  /** A writable folder, which is also /tmp where the back end can show it there. */
  temp: string;
  /** The one unix socket outside that they may reach. */
  socket: string;
  /** For bubblewrap: the process whose namespaces they join. See `holdNamespaces`. */
  holder: number | null;
  etc?: SharedEtc;
  /** For nono: the ports of this computer's loopback that they may use. */
  ports: number[];
  /** A file that is shown after a command, if something has written it, and then removed. */
  notice: string;
  /** A command waits while this file is there, and the process that wrote the way in lives. */
  wait: string;
  /** The variables that a command keeps from its caller. */
  passed: string[];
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
  /** Held by a back end that `hidesSecrets`. */
  fixed?: Fixed[];
  room?: Room;
  /** For commands that start in a read-only folder. See `HERE_DOCUMENTS`. */
  sharesHereDocuments?: boolean;
  env: Environment;
}

/** A skill's. */
export function makePolicy(facts: SkillFacts): Policy {
  const { bundle, workspace, temp, login } = facts;
  const policy = readingPolicy(facts);
  return {
    ...policy,
    read: outermost([...policy.read, bundle]),
    write: [workspace, temp],
    env: {
      ...policy.env,
      ...sandboxEnvironment(login, pathFolders(login), temp),
      ...skillEnvironment(bundle, workspace),
    },
  };
}

/** What every policy starts from: it reads the system, the toolchains and the project. */
export function readingPolicy(facts: Surroundings): Policy {
  const { project, gitFolder, home, pondHome, worktrees, login } = facts;
  const credentials = [...credentialStores(home, login), ...facts.conversations ?? []];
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
  const read = outermost([...granted.values(), ...own]);
  const aliases = outermost([...granted.keys()].filter((path) => !isWithinAny(path, read)));
  return {
    read,
    write: [],
    links: aliases.map((path) => [path, granted.get(path)!]),
    hidden: outermost([home, ...ponds]).filter((path) => path !== "/"),
    credentials,
    env: tools.env,
  };
}
