import type { WatchTrees } from "./tree_watch_api.ts";
import { darwinTreeWatch } from "./tree_watch_darwin.ts";
import { linuxTreeWatches } from "./tree_watch_linux.ts";

/** `maxFolders` counts only where each folder needs a watch of its own. */
export const watchTrees: WatchTrees = Deno.build.os === "darwin"
  ? darwinTreeWatch
  : linuxTreeWatches();
