export interface Watched {
  /** Folders to watch with all that is below them. They must exist. */
  trees: string[];
  /** A folder to watch without its subfolders. */
  flat: string;
  /** Whether a folder below a tree, with all in it, need not be watched. */
  skips(folder: string): boolean;
}

export interface WatchListener {
  /** With no path, anything may have changed. */
  changed(path?: string): void;
  /** Changes go unseen from now on. */
  failed(): void;
}

export interface TreeWatch {
  /**
   * Takes in new folders, so call it after each change. It rejects if some cannot be watched.
   * Calls must not overlap.
   */
  follow(watched: Watched): Promise<void>;
  close(): void;
}

export type WatchTrees = (listener: WatchListener, maxFolders: number) => TreeWatch;
