/** FSEvents watches a whole tree at no cost for its size. Not yet run on macOS. */
import type { TreeWatch, WatchListener } from "./tree_watch_api.ts";

export function darwinTreeWatch(listener: WatchListener): TreeWatch {
  let watcher: Deno.FsWatcher | undefined;
  let watched = "";
  let isClosed = false;

  async function listen(own: Deno.FsWatcher): Promise<void> {
    try {
      for await (const { kind, paths, flag } of own) {
        if (flag === "rescan" || paths.length === 0) listener.changed();
        else if (kind !== "access") paths.forEach((path) => listener.changed(path));
      }
    } catch {
      if (own === watcher) listener.failed();
    }
  }

  function unwatch(): void {
    watcher?.close();
    [watcher, watched] = [undefined, ""];
  }

  return {
    async follow({ trees, flat }) {
      const folders = [flat, ...trees];
      const wanted = (await Promise.all(folders.map(identityOf))).join("\0");
      if (isClosed || wanted === watched) return;
      unwatch();
      watcher = Deno.watchFs(folders, { recursive: true });
      watched = wanted;
      listen(watcher);
      listener.changed();
    },
    close() {
      isClosed = true;
      unwatch();
    },
  };
}

/** A folder that was removed and made again is a new one to the system. */
async function identityOf(folder: string): Promise<string> {
  const info = await Deno.stat(folder).catch(() => null);
  return `${folder} ${info?.ino} ${info?.birthtime?.getTime()}`;
}
