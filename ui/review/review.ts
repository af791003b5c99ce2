/** One agent's changes, as the window holds them. */
import { batch, computed, signal } from "@preact/signals";
import type { ChangedFile, Review as Scan } from "../../lib/features/review/api.ts";
import { call, onEvent, sentence, tell } from "../link/daemon.ts";
import { findAgent, state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import type { ScrollPlace } from "../parts/virtual_list.tsx";
import { Comments } from "./comments.ts";
import { locate, parseHunks, placeOf } from "./patch.ts";
import { buildRows, byFolder, type Patch, type Row } from "./rows.ts";

/** Patches come in batches of about this many lines, so that none holds up a frame for long. */
const BATCH_LINES = 2500;
/** Patches are fetched for this many changed lines before and after the file in view. */
const REACH_LINES = 60_000;
/** How many agents' patches stay in memory. */
const MAX_HELD = 4;

const layout = computed(() => state.value.preferences.diffLayout);

export class Review {
  /** Null until the first scan. */
  readonly scanned = signal<ChangedFile[] | null>(null);
  readonly problem = signal<string | null>(null);
  readonly leftOut = signal<string | null>(null);
  readonly patches = signal<ReadonlyMap<string, Patch>>(new Map());
  readonly filter = signal("");
  readonly search = signal<RegExp | null>(null);
  readonly comments: Comments;
  /** The path of the file that is being read. */
  readonly inView = signal<string | null>(null);
  /** Where the keyboard is. `cell` counts in a split row. */
  readonly cursor = signal<{ row: Row; cell: number } | null>(null);
  readonly scroll: ScrollPlace<Row> = { offset: 0 };

  /** The owner's marks and folds by path, each with the hash that it was made at. */
  #viewed = signal<ReadonlyMap<string, string | null>>(new Map());
  #folds = signal<ReadonlyMap<string, { hash: string; folded: boolean }>>(new Map());
  #wanted = signal<ReadonlySet<string>>(new Set());
  #isWatching = false;
  #isFetching = false;

  readonly files = computed(() => {
    const query = this.filter.value.trim().toLowerCase();
    const marks = this.#viewed.value;
    return (this.scanned.value ?? [])
      .filter(({ path }) => path.toLowerCase().includes(query))
      .map((file) =>
        marks.has(file.path) ? { ...file, viewed: marks.get(file.path) === file.hash } : file
      );
  });

  readonly rows = computed(() =>
    buildRows({
      files: this.files.value,
      patches: this.patches.value,
      layout: layout.value,
      comments: this.comments.all.value,
      editing: this.comments.editing.value,
      isFolded: (file) => this.isFolded(file),
      isWanted: (file) => this.#isWanted(file),
    })
  );

  /** The rows of unfolded files that hold the search text. */
  readonly matches = computed(() => {
    const search = this.search.value;
    return !search
      ? []
      : this.rows.value.filter((row) =>
        row.kind === "lines" && row.cells.some((line) => line && line.text.search(search) !== -1)
      );
  });

  constructor(readonly agent: string) {
    this.comments = new Comments(agent, (comment) => {
      const line = locate(this.patches.value.get(comment.path)?.hunks ?? [], comment);
      return line ? { ...comment, ...placeOf(line) } : comment;
    });
  }

  /** Follows the worktree until the result is called. */
  watch(): () => void {
    let latest: Scan | undefined;
    let isCurrent = true;
    const stop = onEvent("review", ({ agent, review }) => {
      if (agent === this.agent) this.#take(latest = review);
    });
    this.problem.value = null;
    call("review.watch", { id: this.agent }).then(
      // An event that came in the same delivery as the reply is newer than it.
      (first) => isCurrent && this.#take(latest ?? first),
      (error) => isCurrent && (this.problem.value = sentence(error)),
    );
    return () => {
      isCurrent = this.#isWatching = false;
      stop();
      tell("review.unwatch", {});
    };
  }

  /** A viewed file is folded, until the owner opens it or it changes. */
  isFolded({ path, hash, viewed }: ChangedFile): boolean {
    const fold = this.#folds.value.get(path);
    return fold?.hash === hash ? fold.folded : viewed;
  }

  fold({ path, hash }: ChangedFile, folded: boolean): void {
    this.#folds.value = new Map(this.#folds.value).set(path, { hash, folded });
    this.fetch();
  }

  setViewed(file: ChangedFile, viewed: boolean): void {
    const { path } = file;
    const hash = viewed ? file.hash : null;
    batch(() => {
      this.#viewed.value = new Map(this.#viewed.value).set(path, hash);
      this.fold(file, viewed);
    });
    attempt(call("review.viewed", { id: this.agent, path, hash }));
  }

  showHuge({ path }: ChangedFile): void {
    this.#wanted.value = new Set(this.#wanted.value).add(path);
    this.fetch();
  }

  /** Fetches the patches that are missing or stale, those nearest to the view first. */
  async fetch(): Promise<void> {
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      for (let paths; this.#isWatching && (paths = this.#nextBatch()).length > 0;) {
        const asked = this.scanned.value;
        const found = await call("review.patches", { id: this.agent, paths });
        const patches = new Map(this.patches.value);
        const isNews = found.some(({ path, hash }) => patches.get(path)?.hash !== hash);
        // Otherwise a newer scan is on its way, and starts this again.
        if (!isNews && asked === this.scanned.value) break;
        for (const { path, hash, hunks } of found) {
          patches.set(path, { hash, hunks: parseHunks(hunks), rows: {} });
        }
        this.patches.value = patches;
      }
    } catch (error) {
      if (this.#isWatching) this.problem.value = sentence(error);
    } finally {
      this.#isFetching = false;
    }
  }

  #isWanted({ form, path }: ChangedFile): boolean {
    return form === "text" || (form === "huge" && this.#wanted.value.has(path));
  }

  #nextBatch(): string[] {
    const files = this.files.value;
    const here = Math.max(0, files.findIndex(({ path }) => path === this.inView.value));
    const paths: string[] = [];
    let [passed, taken] = [0, 0];
    for (let step = 0; step < 2 * files.length; step++) {
      const file = files[step % 2 ? here - (step + 1) / 2 : here + step / 2];
      if (!file || !this.#isWanted(file) || this.isFolded(file)) continue;
      if (taken > BATCH_LINES || passed > 2 * REACH_LINES) break;
      const lines = file.added + file.removed;
      passed += lines;
      if (lines === 0 || this.patches.value.get(file.path)?.hash === file.hash) continue;
      paths.push(file.path);
      taken += lines;
    }
    return paths;
  }

  #take({ files, comments, problem, leftOut }: Scan): void {
    const paths = new Set(files.map(({ path }) => path));
    batch(() => {
      // From then on the window's own list is the newer one.
      if (this.scanned.value === null) this.comments.all.value = comments;
      this.scanned.value = files.toSorted(byFolder);
      this.problem.value = problem;
      this.leftOut.value = leftOut;
      this.patches.value = new Map([...this.patches.value].filter(([path]) => paths.has(path)));
    });
    this.#isWatching = true;
    this.fetch();
  }
}

/** Least recently shown first. */
const reviews = new Map<string, Review>();

/** An agent's review keeps its scroll position, folds and editor while the window is open. */
export function reviewOf(agent: string): Review {
  const review = reviews.get(agent) ?? new Review(agent);
  reviews.delete(agent);
  reviews.set(agent, review);
  for (const old of [...reviews.values()].slice(0, -MAX_HELD)) {
    if (!findAgent(old.agent)) reviews.delete(old.agent);
    else if (old.patches.peek().size > 0) old.patches.value = new Map();
  }
  return review;
}
