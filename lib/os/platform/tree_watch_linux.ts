/** Linux needs a watch for each folder. The tree is listed once, and then only what is new. */
import { giveWay, mapInSlices } from "../../base/async/give_way.ts";
import { IN, type Inotify, type InotifyEvent, inotifyOpener } from "./inotify_linux.ts";
import type { TreeWatch, Watched, WatchListener, WatchTrees } from "./tree_watch_api.ts";

/** A folder of this size has thousands of entries, too many to list in one step. */
const LARGE_FOLDER_BYTES = 128 * 1024;
const ENTRIES_AT_ONCE = 200;
/** Of the watches that the system gives the user. Editors and dev servers need some too. */
const MAX_SHARE = 0.75;

interface Folder {
  id: number;
  path: string;
  /** Null for a root. */
  parent: Folder | null;
  children: Set<Folder> | null;
}

export function linuxTreeWatches(): WatchTrees {
  const open = inotifyOpener();
  return (listener, maxFolders) =>
    new LinuxTreeWatch(open, listener, Math.min(maxFolders, MAX_SHARE * systemLimit()));
}

function systemLimit(): number {
  try {
    return Number(Deno.readTextFileSync("/proc/sys/fs/inotify/max_user_watches")) || Infinity;
  } catch {
    return Infinity;
  }
}

class LinuxTreeWatch implements TreeWatch {
  #inotify: Inotify;
  #byId = new Map<number, Folder>();
  #byPath = new Map<string, Folder>();
  /** Folders that are new or were skipped, with their parents. */
  #unwatched = new Map<string, Folder>();
  #flat = "";
  #hasLostEvents = false;

  constructor(
    open: ReturnType<typeof inotifyOpener>,
    private listener: WatchListener,
    private maxFolders: number,
  ) {
    this.#inotify = open({ event: (event) => this.#take(event), failed: listener.failed });
  }

  async follow({ trees, flat, skips }: Watched): Promise<void> {
    this.#flat = flat;
    const isLost = this.#hasLostEvents;
    this.#hasLostEvents = false;
    // Inner folders first, so that no one step drops them all.
    await mapInSlices([...this.#byPath.values()].reverse(), (folder) => {
      if (!isLost && !(folder.parent && skips(folder.path))) return;
      this.#drop(folder);
      if (folder.parent) this.#unwatched.set(folder.path, folder.parent);
    });
    let level: [string, Folder | null][] = [flat, ...trees].map((root) => [root, null]);
    level = level.concat([...this.#unwatched]);
    this.#unwatched.clear();
    let hasAdded = false;
    while (level.length > 0) {
      const [next, large]: [typeof level, Folder[]] = [[], []];
      await mapInSlices(level, ([path, parent]) => {
        if (this.#byPath.has(path) || (parent && !this.#has(parent))) return;
        if (parent && skips(path)) return this.#unwatched.set(path, parent);
        const folder = this.#add(path, parent);
        hasAdded ||= folder !== null;
        if (!folder || path === flat) return;
        // Listed only once it is watched, so that no new folder falls between the two.
        const names = subfoldersOfSmall(path);
        if (!names) large.push(folder);
        for (const name of names ?? []) next.push([`${path}/${name}`, folder]);
      });
      for (const folder of large) {
        for (const name of await subfoldersOf(folder.path)) {
          next.push([`${folder.path}/${name}`, folder]);
        }
      }
      level = next;
    }
    // Their files may have changed before they were watched.
    if (hasAdded) this.listener.changed();
  }

  close(): void {
    this.#inotify.close();
    for (const known of [this.#byId, this.#byPath, this.#unwatched]) known.clear();
  }

  #has(folder: Folder): boolean {
    return this.#byPath.get(folder.path) === folder;
  }

  #add(path: string, parent: Folder | null): Folder | null {
    if (this.#byId.size >= this.maxFolders) throw new Error("There are too many folders.");
    if (parent && path.includes("\ufffd", parent.path.length)) {
      throw new Error("A folder's name is not UTF-8.");
    }
    const id = this.#inotify.add(path, { followsLink: !parent });
    if (id === null) return null;
    const folder = { id, path, parent, children: null };
    // A folder that has just been moved has the id that its old path has yet to give up.
    this.#byId.set(id, folder);
    this.#byPath.set(path, folder);
    if (parent) (parent.children ??= new Set()).add(folder);
    return folder;
  }

  #drop(folder: Folder): void {
    if (!this.#has(folder)) return;
    for (const child of folder.children ?? []) this.#drop(child);
    folder.parent?.children?.delete(folder);
    this.#byPath.delete(folder.path);
    if (this.#byId.get(folder.id) !== folder) return;
    this.#byId.delete(folder.id);
    this.#inotify.remove(folder.id);
  }

  #take({ id, mask, name }: InotifyEvent): void {
    if (mask & IN.Q_OVERFLOW) {
      this.#hasLostEvents = true;
      return this.listener.changed();
    }
    const folder = this.#byId.get(id);
    if (!folder) return;
    const path = name ? `${folder.path}/${name}` : folder.path;
    if (mask & (IN.IGNORED | IN.MOVE_SELF)) {
      this.#drop(folder);
      if (folder.parent) this.#unwatched.set(path, folder.parent);
    } else if (name && mask & IN.ISDIR && folder.path !== this.#flat) {
      const known = this.#byPath.get(path);
      if (known && !(mask & IN.ATTRIB)) this.#drop(known);
      if (mask & (IN.DELETE | IN.MOVED_FROM)) this.#unwatched.delete(path);
      else this.#unwatched.set(path, folder);
    }
    this.listener.changed(path);
  }
}

/** Null for a large folder, or on a failure. This takes an eighth of the time of `subfoldersOf`. */
function subfoldersOfSmall(folder: string): string[] | null {
  try {
    if (Deno.statSync(folder).size > LARGE_FOLDER_BYTES) return null;
    return [...Deno.readDirSync(folder)].filter((entry) => entry.isDirectory)
      .map(({ name }) => name);
  } catch {
    return null;
  }
}

async function subfoldersOf(folder: string): Promise<string[]> {
  const names = [];
  let count = 0;
  try {
    for await (const { name, isDirectory } of Deno.readDir(folder)) {
      if (isDirectory) names.push(name);
      if (++count % ENTRIES_AT_ONCE === 0) await giveWay();
    }
  } catch (error) {
    // If it has gone or is shut, its parent's watch says when that changes.
    const { NotFound, NotADirectory, PermissionDenied } = Deno.errors;
    if (![NotFound, NotADirectory, PermissionDenied].some((kind) => error instanceof kind)) {
      throw error;
    }
  }
  return names;
}
