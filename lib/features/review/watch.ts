import { Coalesced } from "../../base/async/coalesced.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Patch, Review } from "./api.ts";
import type { ReviewHost } from "./host.ts";
import type { ReviewNotes } from "./notes.ts";
import { leftOutOfDiff, scanFiles, type ScannedFile } from "./scan.ts";
import { TreeWatcher } from "./tree_watcher.ts";

const REST_MS = 150;
const MAX_REPLY_LENGTH = 4 * 1024 * 1024;

interface Watching {
  notes: ReviewNotes;
  /** After a scan, whether or not the diff has changed: a commit does not change it. */
  onScan(): void;
  onChange(review: Review): void;
}

/** Keeps one agent's diff current while the window shows it. */
export class ReviewWatch {
  #files: ScannedFile[] = [];
  #problem: string | null = null;
  #leftOut: string | null = null;
  #sent?: string;
  #isClosed = false;
  #scans: Coalesced;
  #watcher = new TreeWatcher(() => this.#scans.request());

  constructor(private host: ReviewHost, readonly agent: Agent, private watching: Watching) {
    this.#scans = new Coalesced(() => this.#scan(), { clock: host.clock, restMs: REST_MS });
  }

  async first(): Promise<Review> {
    await this.#scans.request();
    const review = this.#review();
    this.#sent = JSON.stringify(review);
    return review;
  }

  patches(paths: string[]): Patch[] {
    const files = new Map(this.#files.map((file) => [file.path, file]));
    const found = [];
    let length = 0;
    for (const { path, hash, hunks } of paths.flatMap((path) => files.get(path) ?? [])) {
      length += hunks.length;
      if (found.length > 0 && length > MAX_REPLY_LENGTH) break;
      found.push({ path, hash, hunks });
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
  }

  #review(): Review {
    const { notes } = this.watching;
    const viewed = notes.viewed(this.agent.id);
    return {
      files: this.#files.map(({ hunks: _, ...file }) => ({
        ...file,
        viewed: viewed.get(file.path) === file.hash,
      })),
      comments: notes.comments(this.agent.id),
      problem: this.#problem,
      leftOut: this.#leftOut,
    };
  }

  async #scan(): Promise<void> {
    if (this.#isClosed) return;
    const { projects, home } = this.host;
    try {
      const git = await projects.worktreeOf(this.agent);
      const unwatched = await this.#watcher.follow(git).catch(failureOf);
      this.#files = await scanFiles(git, { began: this.agent.record, scratch: home.scratch });
      this.#leftOut = await leftOutOfDiff(git);
      this.#problem = unwatched?.message ?? null;
    } catch (error) {
      this.#problem = failureOf(error).message;
    }
    this.publish();
    this.watching.onScan();
  }
}
