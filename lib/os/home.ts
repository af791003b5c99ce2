/** The Pond folder. This is on the path of every command, so it imports little. */
import { Refusal } from "../base/refusal.ts";
import { troubleOf } from "../base/trouble.ts";
import { type Environment, system } from "./platform/system.ts";
import { refusal } from "./refusals.ts";

export interface Home {
  root: string;
  socket: string;
  /** Held by the daemon for as long as it runs. */
  daemonLock: string;
  /** Held by whoever is starting the daemon. */
  startLock: string;
  log: string;
  database: string;
  sealed: string;
  friends: string;
  skills: string;
  skillWork: string;
  /** Each contained agent's own home and temporary folder. */
  contained: string;
  sessions: string;
  worktrees: string;
  archive: string;
  /** A second copy of each agent's record. */
  agents: string;
  /** Attachments that have no agent yet. */
  uploads: string;
  /** Emptied whenever a daemon starts. */
  scratch: string;
}

export function homeAt(root: string): Home {
  return {
    root,
    socket: `${root}/ptyd.sock`,
    daemonLock: `${root}/ptyd.lock`,
    startLock: `${root}/start.lock`,
    log: `${root}/ptyd.log`,
    database: `${root}/state.db`,
    sealed: `${root}/settings.sealed`,
    friends: `${root}/friends.db`,
    skills: `${root}/skills`,
    skillWork: `${root}/skill-work`,
    contained: `${root}/contained`,
    sessions: `${root}/sessions`,
    worktrees: `${root}/worktrees`,
    archive: `${root}/archive`,
    agents: `${root}/agents`,
    uploads: `${root}/uploads`,
    scratch: `${root}/scratch`,
  };
}

export function findHome(env: Environment): Home {
  if (!env.POND_HOME && !env.HOME) throw refusal("home-unusable", "HOME is not set.");
  const root = env.POND_HOME || system.defaultPondHome(env);
  return homeAt((root.startsWith("/") ? root : `${Deno.cwd()}/${root}`).replace(/(.)\/+$/, "$1"));
}

/** Makes the folder if needed, private to the user, or says why it cannot be used. */
export function prepareHome(home: Home): void {
  const unusable = (why: string) =>
    refusal("home-unusable", `The Pond folder ${home.root} ${why}.`);
  if (new TextEncoder().encode(home.socket).length > system.maxSocketPathBytes) {
    throw unusable("has too long a path for a socket");
  }
  try {
    Deno.mkdirSync(home.root, { recursive: true, mode: 0o700 });
    const { uid, mode } = Deno.statSync(home.root);
    if (uid !== Deno.uid()) throw unusable("belongs to another user");
    if (mode! & 0o1000) throw unusable("is shared with other users");
    if (mode! & 0o077) Deno.chmodSync(home.root, mode! & 0o700);
    openLock(home.startLock).close();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const trouble = troubleOf(error);
    if (trouble) throw new Refusal(trouble.failure, `The Pond folder ${home.root} cannot be used.`);
    const isFile = error instanceof Deno.errors.AlreadyExists ||
      error instanceof Deno.errors.NotADirectory;
    throw unusable(isFile ? "is a file, or inside one" : "cannot be made or written to");
  }
}

export function openLock(path: string): Deno.FsFile {
  return Deno.openSync(path, { create: true, write: true, mode: 0o600 });
}
