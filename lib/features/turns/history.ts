/** One agent's turns and kept states. Its jobs run one at a time. */
import type { Clock } from "../../base/async/clock.ts";
import { Queue } from "../../base/async/queue.ts";
import type { Git } from "../../core/git/git.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import type { Point } from "./api.ts";
import { type Checkpoint, Checkpoints, type Facts, type Name, numbered } from "./checkpoints.ts";
import { MAX_KEPT, MAX_TURNS } from "./limits.ts";
import { type Outcome, putBack } from "./put_back.ts";
import { refusal } from "./refusals.ts";
import { type Snapshot, Snapshots } from "./snapshots.ts";

export interface HistoryHost {
  id: string;
  clock: Clock;
  scratch: string;
  worktree(): Promise<Git>;
  /** For reading checkpoints, which outlast the worktree. */
  project(): Promise<Git>;
  conversation(): string;
  onLeftOut(paths: string[]): void;
}

type All = Map<Name, Checkpoint>;
type Names = Partial<Record<Name, string | null>>;

export class History {
  #jobs = new Queue();
  #snapshots: Snapshots;
  /** The commit that the next turn starts from, with the git that wrote it. */
  #ready: { commit: string; git: Git } | null = null;
  #open: number | null = null;
  /** False once it is known that the agent has nothing to be told. */
  #mayBeUntold = true;

  constructor(private host: HistoryHost) {
    this.#snapshots = new Snapshots(host.scratch, `${host.scratch}/turns-${host.id}`);
  }

  beforeTurn(): Promise<void> {
    return this.#inWorktree(async (store) => {
      this.#ready = null;
      this.#ready = { commit: (await this.#take(store)).commit, git: store.git };
    });
  }

  /** A turn whose first checkpoint failed starts from the last one that there is. */
  startTurn(): Promise<void> {
    return this.#jobs.run(async () => {
      const ready = this.#ready;
      this.#ready = this.#open = null;
      const store = new Checkpoints(ready?.git ?? await this.host.project(), this.host.id);
      const all = await store.list();
      const commit = ready?.commit ?? all.get("latest")?.commit;
      if (!commit) return;
      const starts = numbered(all, "start").map(([turn]) => turn);
      const turn = (starts.at(-1) ?? 0) + 1;
      const dropped = starts.filter((old) => old <= turn - MAX_TURNS)
        .flatMap((old) => old === 1 ? ["end-1"] : [`start-${old}`, `end-${old}`]);
      await store.set({
        ...this.#unended(all, commit),
        ...Object.fromEntries(
          dropped.filter((name) => all.has(name as Name)).map((n) => [n, null]),
        ),
        [`start-${turn}`]: commit,
      });
      this.#open = turn;
    });
  }

  /** A command of the CLI's own counts as a turn only if it changed a file. */
  endTurn({ isCommand = false } = {}): Promise<void> {
    return this.#jobs.run(async () => {
      const turn = this.#open;
      this.#open = null;
      if (turn === null) return;
      const store = new Checkpoints(await this.host.worktree(), this.host.id);
      const [start, end] = [`start-${turn}`, `end-${turn}`] as const;
      const { tree } = await this.#take(store, end);
      if (isCommand && (await store.list(start)).get(start)?.tree === tree) {
        await store.set({ [start]: null, [end]: null });
      }
    });
  }

  /** Every checkpoint, and git to read them with. */
  read(): Promise<{ git: Git; all: All }> {
    return this.#jobs.run(async () => {
      const git = await this.host.project();
      const all = await new Checkpoints(git, this.host.id).list();
      if (Object.keys(this.#unended(all, "")).length === 0) return { git, all };
      // A turn that was cut short with the daemon ends with the files as they are found.
      try {
        const store = new Checkpoints(await this.host.worktree(), this.host.id);
        await store.set(this.#unended(all, (await this.#take(store)).commit));
        return { git, all: await store.list() };
      } catch {
        // The others can be read all the same.
        return { git, all };
      }
    });
  }

  /** The files as they are now. */
  now(name?: "reviewed"): Promise<Checkpoint> {
    return this.#inWorktree(async (store) => {
      const { commit } = await this.#take(store, name);
      const latest = (await store.list("latest")).get("latest");
      if (latest?.commit !== commit) throw refusal("git-failed");
      return latest;
    });
  }

  /** Keeps the present state, then runs `job`, which changes files. Returns the state's number. */
  keepBefore(job: (git: Git, present: Snapshot) => Promise<void>): Promise<number> {
    return this.#inWorktree(async (store) => {
      const present = await this.#snapshots.take(store.git);
      const kept = await this.#keep(store, { all: await store.list(), present });
      await job(store.git, present).catch(async (error) => {
        const isSame = (await this.#snapshots.take(store.git)).tree === present.tree;
        if (isSame) await store.set({ [`kept-${kept}`]: null });
        throw error;
      });
      return kept;
    });
  }

  /**
   * `check` may throw, and is called when no turn can begin until this is done. `head` is the commit
   * that the branch was at then.
   */
  rewind(
    to: Point,
    { only, check }: { only?: string[]; check?(): void } = {},
  ): Promise<Outcome & { kept: number; head: string }> {
    return this.#inWorktree(async (store) => {
      check?.();
      const all = await store.list();
      const target = find(all, to);
      let kept = 0;
      const keep = async (present: Snapshot) => {
        kept = await this.#keep(store, { all, present, to: only ? undefined : to });
      };
      const result = await this.#putBack(store, { target, only, keep });
      await store.set({ unfinished: null });
      // A prompt that is on its way has its start from before this.
      if (this.#ready) this.#ready = { commit: (await this.#take(store)).commit, git: store.git };
      return { kept, head: target.head, ...result };
    });
  }

  /** Gives a new worktree another agent's files. Returns the paths that it could not. */
  startFrom(target: Snapshot, { isTold }: { isTold: boolean }): Promise<string[]> {
    return this.#inWorktree(async (store) => {
      const { skipped } = await this.#putBack(store, { target, keep: async () => {} });
      if (!isTold) await this.#take(store, "untold", { isFork: true });
      return skipped;
    });
  }

  /** What the agent has yet to be told, once. */
  takeUntold(): Promise<Facts | null> {
    return this.#jobs.run(async () => {
      if (!this.#mayBeUntold) return null;
      const store = new Checkpoints(await this.host.project(), this.host.id);
      const untold = (await store.list("untold")).get("untold");
      if (untold) await store.set({ untold: null });
      this.#mayBeUntold = false;
      return untold ?? null;
    });
  }

  /** Frees the cache. The checkpoints stay. */
  rest(): Promise<void> {
    return this.#jobs.run(() => this.#snapshots.forget());
  }

  async remove(): Promise<void> {
    await this.rest();
    // The repository may be gone, and the agent must still be removable.
    const git = await this.host.project().catch(() => null);
    if (git) await new Checkpoints(git, this.host.id).removeAll();
  }

  #inWorktree<T>(job: (store: Checkpoints) => Promise<T>): Promise<T> {
    return this.#jobs.run(async () =>
      job(new Checkpoints(await this.host.worktree(), this.host.id))
    );
  }

  #putBack(
    { git }: Checkpoints,
    request: { target: Snapshot; only?: string[]; keep(present: Snapshot): Promise<void> },
  ) {
    const { scratch, id } = this.host;
    return putBack(git, this.#snapshots, { ...request, scratch, marks: { [AGENT_MARK]: id } });
  }

  async #take(store: Checkpoints, name?: Name, facts?: Pick<Facts, "isFork">) {
    const snapshot = await this.#snapshots.take(store.git);
    if (snapshot.leftOut.length > 0) this.host.onLeftOut(snapshot.leftOut);
    const commit = await this.#write(store, snapshot, facts);
    await store.set({ latest: commit, ...name && { [name]: commit } });
    this.#mayBeUntold ||= name === "untold";
    return { commit, tree: snapshot.tree };
  }

  #write(store: Checkpoints, snapshot: Snapshot, facts?: Pick<Facts, "to" | "isFork">) {
    const { clock, conversation } = this.host;
    const at = new Date(clock.now()).toISOString();
    return store.write(snapshot, { ...facts, at, conversation: conversation() });
  }

  async #keep(
    store: Checkpoints,
    { all, present, to }: { all: All; present: Snapshot; to?: Point },
  ): Promise<number> {
    const commit = await this.#write(store, present, {
      to,
      isFork: to && all.get("untold")?.isFork,
    });
    const earlier = numbered(all, "kept").map(([kept]) => kept);
    const kept = (earlier.at(-1) ?? 0) + 1;
    await store.set({
      ...this.#unended(all, commit),
      ...Object.fromEntries(earlier.slice(0, 1 - MAX_KEPT).map((old) => [`kept-${old}`, null])),
      ...to && { untold: commit, unfinished: commit },
      [`kept-${kept}`]: commit,
      latest: commit,
    });
    this.#mayBeUntold = true;
    return kept;
  }

  /** Names `commit` the end of the last turn, if that is over and has none. */
  #unended(all: All, commit: string): Names {
    const [last] = numbered(all, "start").at(-1) ?? [];
    return !last || last === this.#open || all.has(`end-${last}`)
      ? {}
      : { [`end-${last}`]: commit };
  }
}

export function find(all: All, point: Point): Checkpoint {
  const name: Name = "kept" in point
    ? `kept-${point.kept}`
    : point.turn === 0
    ? "start-1"
    : `${point.before ? "start" : "end"}-${point.turn}`;
  const found = all.get(name);
  if (!found) throw refusal("no-such-turn");
  return found;
}
