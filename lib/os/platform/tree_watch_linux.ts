/** Linux needs a watch for each folder. The tree is listed once, and then only what is new. */
import { fewAtOnce } from "../../base/async/few_at_once.ts";
import { mapInSlices } from "../../base/async/give_way.ts";
import { IN, type Inotify, type InotifyEvent, inotifyOpener } from "./inotify_linux.ts";
import type { TreeWatch, Watched, WatchListener, WatchTrees } from "./tree_watch_api.ts";

const LISTED_AT_ONCE = 16;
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
      const added: Folder[] = [];
      await mapInSlices(level, ([path, parent]) => {
        if (this.#byPath.has(path) || (parent && !this.#has(parent))) return;
        if (parent && skips(path)) return this.#unwatched.set(path, parent);
        const folder = this.#add(path, parent);
        hasAdded ||= folder !== null;
        if (folder && path !== flat) added.push(folder);
      });
      level = [];
      // Listed only once it is watched, so that no new folder falls between the two.
      await fewAtOnce(added, LISTED_AT_ONCE, async (folder) => {
        for (const name of await subfoldersOf(folder.path)) {
          level.push([`${folder.path}/${name}`, folder]);
        }
      });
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

async function subfoldersOf(folder: string): Promise<string[]> {
  const names = [];
  try {
    for await (const { name, isDirectory } of Deno.readDir(folder)) {
      if (isDirectory) names.push(name);
    }
  } catch {
    // It has gone or is shut. Its parent's watch says when that changes.
  }
  return names;
}
