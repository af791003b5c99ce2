import { Coalesced } from "../../base/async/coalesced.ts";
import { Queue } from "../../base/async/queue.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Patch, Review, Scope, Shift } from "./api.ts";
import { shiftsKey } from "./follow.ts";
import type { ReviewHost } from "./host.ts";
import type { ReviewNotes } from "./notes.ts";
import { refusal } from "./refusals.ts";
import { RulesWatcher } from "./rules_watcher.ts";
import { leftOutOfDiff, type Scan, scanFiles, type ScannedFile } from "./scan.ts";
import { scanOf } from "./scopes.ts";
import { TreeWatcher } from "./tree_watcher.ts";
import { keepVersion, shiftsBetween } from "./versions.ts";

const REST_MS = 150;
const MAX_REPLY_LENGTH = 4 * 1024 * 1024;

interface Watching {
  scope: Scope;
  notes: ReviewNotes;
  /** After a scan, whether or not the diff has changed: a commit does not change it. */
  onScan(): void;
  onChange(review: Review): void;
}

/** Keeps one agent's diff current while the window shows it. */
export class ReviewWatch {
  #files: ScannedFile[] = [];
  #scanned?: Scan;
  #shifts: Record<string, Shift[]> = {};
  /** The versions of files that git has been given. */
  #keptVersions = new Set<string>();
  #following = new Queue();
  #problem: string | null = null;
  #leftOut: string | null = null;
  #sent?: string;
  #isClosed = false;
  #scans: Coalesced;
  #watcher: TreeWatcher;
  /** For the agent that this one is compared with. */
  #otherWatcher: TreeWatcher;
  #rules: RulesWatcher;

  constructor(private host: ReviewHost, readonly agent: Agent, private watching: Watching) {
    this.#scans = new Coalesced(() => this.#scan(), { clock: host.clock, restMs: REST_MS });
    this.#watcher = new TreeWatcher(() => this.#scans.request(), host.clock);
    this.#otherWatcher = new TreeWatcher(() => this.#scans.request(), host.clock);
    this.#rules = new RulesWatcher(() => this.#scans.request(), host.clock);
  }

  async first(): Promise<Review> {
    await this.#scans.request();
    const review = this.#review();
    this.#sent = JSON.stringify(review);
    return review;
  }

  get scope(): Scope {
    return this.watching.scope;
  }

  rescan(): Promise<void> {
    return this.#scans.request();
  }

  /** Throws unless the last scan has the file as the owner saw it. */
  seen({ path, hash }: { path: string; hash: string }): { file: ScannedFile; scan: Scan } {
    const file = this.#files.find((file) => file.path === path && file.hash === hash);
    if (!file) throw refusal("diff-changed");
    return { file, scan: this.#scanned! };
  }

  /** Finds the lines of comments that are new, and sends the review. */
  async followComments(): Promise<void> {
    await this.#follow(() => this.host.projects.worktreeOf(this.agent), () => this.#files);
    this.publish();
  }

  patches(paths: string[]): Patch[] {
    const files = new Map(this.#files.map((file) => [file.path, file]));
    const found = [];
    let length = 0;
    for (const { path, hash, hunks, versions } of paths.flatMap((path) => files.get(path) ?? [])) {
      length += hunks.length;
      if (found.length > 0 && length > MAX_REPLY_LENGTH) break;
      found.push({ path, hash, hunks, versions });
    }
    return found;
  }

  /** Sends the review if it differs from the last one sent. */
  publish(): void {
    if (this.#isClosed || this.#sent === undefined) return;
    const review = this.#review();
    const text = JSON.stringify(review);
    if (text !== this.#sent) this.watching.onChange(review);
    this.#sent = text;
  }

  close(): void {
    this.#isClosed = true;
    this.#watcher.close();
    this.#otherWatcher.close();
    this.#rules.close();
  }

  #review(): Review {
    const { notes } = this.watching;
    const viewed = notes.viewed(this.agent.id);
    return {
      scope: this.scope,
      files: this.#files.map(({ hunks: _, versions: __, ...file }) => ({
        ...file,
        viewed: viewed.get(file.path) === file.hash,
      })),
      comments: notes.comments(this.agent.id).filter(({ text }) => text),
      remarks: this.#remarks(),
      shifts: this.#shifts,
      problem: this.#problem,
      leftOut: this.#leftOut,
      isPolled: this.#watcher.polls || this.#otherWatcher.polls,
    };
  }

  #remarks() {
    return this.watching.notes.remarks(this.agent.id).filter(({ state }) => state !== "closed");
  }

  /** Takes `files` together with the shifts into them. A comment without any is found by its quote. */
  #follow(open: () => Git | Promise<Git>, filesNow: () => ScannedFile[]): Promise<void> {
    return this.#following.run(async () => {
      const files = filesNow();
      const byPath = new Map(files.map((file) => [file.path, file]));
      const shifts: Record<string, Shift[]> = {};
      let opened: Git | undefined;
      const git = async () => opened ??= await open();
      const comments = [...this.watching.notes.comments(this.agent.id), ...this.#remarks()];
      for (const { path, side, version } of comments) {
        const shown = byPath.get(path)?.versions[side];
        if (!version || !shown) continue;
        if (side === "new" && !this.#keptVersions.has(shown)) {
          await keepVersion(await git(), path);
          this.#keptVersions.add(shown);
        }
        if (version === shown) continue;
        const key = shiftsKey(version, shown);
        const found = shifts[key] ?? this.#shifts[key] ??
          await shiftsBetween(await git(), version, shown);
        if (found) shifts[key] = found;
      }
      [this.#files, this.#shifts] = [files, shifts];
    });
  }

  async #scan(): Promise<void> {
    if (this.#isClosed) return;
    const { agents, projects } = this.host;
    try {
      const git = await projects.worktreeOf(this.agent);
      await this.#rules.follow(git);
      // The scan, what it leaves out and the watcher each walk the tree, so they go one at a time.
      using _ = { [Symbol.dispose]: () => void this.#watcher.follow(git) };
      if (this.scope.kind === "agent") {
        this.#otherWatcher.follow(await projects.worktreeOf(agents.get(this.scope.other)));
      }
      const scan = await scanOf(this.host, this.agent, this.scope);
      const files = await scanFiles(git, scan);
      const leftOut = await leftOutOfDiff(git, scan);
      this.#scanned = scan;
      await this.#follow(() => git, () => files);
      this.#leftOut = leftOut;
      this.#problem = null;
    } catch (error) {
      this.#problem = failureOf(error).message;
    }
    this.publish();
    this.watching.onScan();
  }
}
