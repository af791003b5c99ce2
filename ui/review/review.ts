/** One agent's changes, as the window holds them. */
import { batch, computed, signal } from "@preact/signals";
import {
  type ChangedFile,
  isLive,
  type Patch as Fetched,
  type Review as Scan,
  type Scope,
} from "../../lib/features/review/api.ts";
import type { ScannedFile } from "../../lib/features/review/scan.ts";
import { call, onEvent, sentence, tell } from "../link/daemon.ts";
import { findAgent, state } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import type { ScrollPlace } from "../parts/virtual_list.tsx";
import { Comments } from "./comments.ts";
import { Edits } from "./edits.ts";
import { type Line, parseHunks } from "./patch.ts";
import { commentOn, place, type Shifts } from "./placing.ts";
import { buildRows, byFolder, type Patch, type Row } from "./rows.ts";
import { expand, linesOf, mayGoOn } from "./unchanged.ts";

/** Patches come in batches of about this many lines, so that none holds up a frame for long. */
const BATCH_LINES = 2500;
/** Patches are fetched for this many changed lines before and after the file in view. */
const REACH_LINES = 60_000;
/** How many agents' patches stay in memory. */
const MAX_HELD = 4;

const layout = computed(() => state.value.preferences.diffLayout);

export class Review {
  readonly scope = signal<Scope>({ kind: "branch" });
  /** Null until the first scan. */
  readonly scanned = signal<ChangedFile[] | null>(null);
  readonly problem = signal<string | null>(null);
  readonly leftOut = signal<string | null>(null);
  readonly isPolled = signal(false);
  readonly patches = signal<ReadonlyMap<string, Patch>>(new Map());
  readonly filter = signal("");
  readonly search = signal<RegExp | null>(null);
  readonly comments: Comments;
  readonly edits: Edits;
  /** The other end of a range of lines that is being chosen. */
  readonly anchor = signal<{ path: string; line: Line } | null>(null);
  /** The path of the file that is being read. */
  readonly inView = signal<string | null>(null);
  /** Where the keyboard is. `cell` counts in a split row. */
  readonly cursor = signal<{ row: Row; cell: number } | null>(null);
  readonly scroll: ScrollPlace<Row> = { offset: 0 };

  /** The owner's marks and folds by path, each with the hash that it was made at. */
  #viewed = signal<ReadonlyMap<string, string | null>>(new Map());
  #folds = signal<ReadonlyMap<string, { hash: string; folded: boolean }>>(new Map());
  #wanted = signal<ReadonlySet<string>>(new Set());
  #shifts = signal<Shifts>({});
  #newestShifts: Shifts = {};
  #isWatching = false;
  #isFetching = false;
  #hasComments = false;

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
      remarks: this.comments.remarks.value,
      shifts: this.#shifts.value,
      isReadOnly: this.isReadOnly,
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

  /** The lines that a comment is being written on, or that are being chosen for one. */
  readonly range = computed(() => {
    const [anchor, cursor, editing] = [
      this.anchor.value,
      this.cursor.value,
      this.comments.editing.value,
    ];
    const end = cursor?.row.kind === "lines" && cursor.row.path === anchor?.path &&
      cursor.row.cells[cursor.cell];
    const patch = this.patches.value.get((end ? anchor : editing)?.path ?? "");
    const comment = patch && (end ? commentOn(anchor.path, patch, [anchor.line, end]) : editing);
    const { line, startLine } = comment ? place(patch, comment, this.#shifts.value) : {};
    return comment && line && startLine
      ? { path: comment.path, side: comment.side, from: startLine, to: line[comment.side] }
      : null;
  });

  constructor(readonly agent: string, readonly isReadOnly = false) {
    this.edits = new Edits(agent);
    this.comments = new Comments(agent, (comment) => {
      const patch = this.patches.value.get(comment.path);
      const { line, isChanged } = place(patch, comment, this.#shifts.value);
      if (!line || isChanged !== undefined) return comment;
      const { startLine, side } = comment;
      const first = startLine && Math.max(1, startLine + line[side] - comment.line);
      const version = patch!.versions[side] ?? undefined;
      return { ...comment, line: line[side], startLine: first, version };
    });
  }

  /** One that shows these files, and asks the daemon for nothing. */
  static of(files: ScannedFile[]): Review {
    const review = new Review("", true);
    review.scanned.value = files.map((file) => ({ ...file, viewed: false })).sort(byFolder);
    review.patches.value = new Map(
      files.map((file) => [file.path, { ...parsed(file), goesOn: false }]),
    );
    return review;
  }

  get canDiscard(): boolean {
    return !this.isReadOnly && isLive(this.scope.value);
  }

  showScope(scope: Scope): void {
    if (JSON.stringify(scope) === JSON.stringify(this.scope.value)) return;
    Object.assign(this.scroll, { row: undefined, offset: 0 });
    batch(() => {
      this.scope.value = scope;
      this.scanned.value = this.cursor.value = this.anchor.value = null;
      this.patches.value = new Map();
    });
  }

  /** Opens the editor on a line, or on the lines from the anchor to it. */
  comment(path: string, line: Line): void {
    const [patch, anchor] = [this.patches.value.get(path), this.anchor.value];
    if (!patch || this.isReadOnly) return;
    this.anchor.value = null;
    this.comments.edit(commentOn(path, patch, [anchor?.path === path ? anchor.line : line, line]));
  }

  commentOnFile(path: string): void {
    if (!this.isReadOnly) this.comments.edit({ path, side: "new", line: 0, quote: "", text: "" });
  }

  /** What the owner is looking at may be older than the last scan. */
  discard(file: ChangedFile, hunk?: number): void {
    const { path } = file;
    const isShown = this.rows.value.some((row) => row.kind === "lines" && row.path === path);
    const { hash } = isShown ? this.patches.value.get(path)! : file;
    if (this.canDiscard) this.edits.discard({ path, hash }, hunk);
  }

  /** At a line, or else at the file's first change. */
  openEditor(path: string, at?: Line): void {
    if (this.isReadOnly) return;
    const patch = this.patches.value.get(path);
    const lines = patch?.hunks.flatMap(({ lines }) => lines) ?? [];
    const start = at ? lines.indexOf(at) : lines.findIndex(({ kind }) => kind !== "context");
    const line = lines.slice(start).find((line) => line.new) ?? lines.findLast((line) => line.new);
    this.edits.openEditor({
      path,
      line: line?.new ?? 1,
      version: patch?.versions.new ?? undefined,
    });
  }

  /** Shows more of the unchanged lines above a hunk, or after the last. */
  async expand(path: string, index: number): Promise<void> {
    const hash = this.patches.value.get(path)?.hash;
    if (!hash || this.isReadOnly) return;
    await attempt(
      call("review.file", { id: this.agent, path, hash, side: "old" }).then(({ base64 }) => {
        const patch = this.patches.value.get(path);
        if (base64 === null) {
          return note("Pond cannot read the rest of this file. Open it in your editor.");
        }
        if (patch?.hash !== hash) return;
        const wider = {
          ...patch,
          ...expand(patch.hunks, { index, old: linesOf(base64) }),
          rows: {},
        };
        this.patches.value = new Map(this.patches.value).set(path, wider);
      }),
    );
  }

  /** Follows the worktree until the result is called. */
  watch(): () => void {
    let latest: Scan | undefined;
    let isCurrent = true;
    const scope = this.scope.peek();
    const stop = onEvent("review", ({ agent, review }) => {
      const isOurs = agent === this.agent && JSON.stringify(review.scope) === JSON.stringify(scope);
      if (isOurs) this.#take(latest = review);
    });
    this.problem.value = null;
    call("review.watch", { id: this.agent, scope }).then(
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
    if (this.isReadOnly) return;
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
        for (const patch of found) patches.set(patch.path, parsed(patch));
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

  #take({ scope, files, comments, remarks, shifts, problem, leftOut, isPolled }: Scan): void {
    const paths = new Set(files.map(({ path }) => path));
    batch(() => {
      // From then on the window's own list is the newer one.
      if (!this.#hasComments) this.comments.all.value = comments;
      this.#hasComments = true;
      this.comments.remarks.value = remarks;
      // A patch is older than the scan until it has been fetched again.
      this.#shifts.value = { ...this.#newestShifts, ...shifts };
      this.#newestShifts = shifts;
      // An older daemon has only the whole branch.
      if (scope.kind !== this.scope.value.kind) this.scope.value = scope;
      this.scanned.value = files.toSorted(byFolder);
      this.problem.value = problem;
      this.leftOut.value = leftOut;
      this.isPolled.value = isPolled;
      this.patches.value = new Map([...this.patches.value].filter(([path]) => paths.has(path)));
    });
    this.#isWatching = true;
    this.fetch();
  }
}

function parsed({ hash, hunks: text, versions }: Fetched): Patch {
  const hunks = parseHunks(text);
  return { hash, hunks, versions, goesOn: versions.old !== null && mayGoOn(hunks), rows: {} };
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
