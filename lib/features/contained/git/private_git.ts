/** One agent's private git folder, and its keeping in step with the user's repository. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Coalesced } from "../../../base/async/coalesced.ts";
import { Queue } from "../../../base/async/queue.ts";
import { lstat, setAside } from "../../../base/files.ts";
import { realPath } from "../../../base/paths.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Agent } from "../../../core/agents/agent.ts";
import type { Core } from "../../../core/feature.ts";
import type { Git } from "../../../core/git/git.ts";
import {
  openWorktree,
  pointerIn,
  recordOf,
  UNFINISHED,
  writePointer,
} from "../../../core/git/worktree.ts";
import type { BackEnd } from "../../../core/sandbox/enter.ts";
import { failureOf } from "../../../protocol/answer.ts";
import type { GitGrants } from "../policy.ts";
import { removeOwn } from "../room.ts";
import { exchange, outsideOf } from "./exchange.ts";
import { giveRefs, makeRepository } from "./give.ts";
import { Inside, MAX_HEAD_BYTES, textIn } from "./inside.ts";
import { Layout, removeAll } from "./layout.ts";
import { isRefusal, refusal } from "./refusals.ts";
import { shieldLinks } from "./take.ts";
import { objectFolders, showBranch, writeGitProgram, writeTemplate } from "./template.ts";
import { limitsOf, OFF_BRANCH } from "./warnings.ts";

const REST_MS = 50;

interface Needs extends Pick<Core, "clock" | "home"> {
  /** Throws if no sandbox works here. */
  backEnd(): Promise<BackEnd>;
  project(): Promise<Git>;
}

type Subject = Pick<Agent, "id" | "worktree" | "warn" | "clearWarnings"> & {
  record: { branch: string; base: string };
};

export class PrivateGit {
  readonly layout: Layout;
  /** Its CLI has ended since `open`, and may have left anything behind. */
  isUsed = false;
  #turns = new Queue();
  #background: Coalesced;
  #inside?: Inside;
  #watchers: Deno.FsWatcher[] = [];
  /** The files that change when either side does, and how they were before the last exchange. */
  #signs: string[] = [];
  #stamp?: string;
  #hasFailed = false;
  #areRefsDue = false;
  /** Why Pond must not act on the branch now. */
  #hindrance: Refusal | null = null;

  constructor(private host: Needs, private agent: Subject) {
    this.layout = new Layout(host.home, agent.id);
    this.#background = new Coalesced(async () => {
      if (this.#watchers.length > 0) await this.settle({ mayRetry: false });
    }, { clock: host.clock, restMs: REST_MS });
  }

  async open(): Promise<Required<GitGrants>> {
    const grants = await this.begin();
    await grants.ready;
    return grants;
  }

  /** Readies it for a sandbox, and follows both sides until `close`. Nothing of the agent's may run. */
  async begin(): Promise<Required<GitGrants>> {
    const { layout, agent } = this;
    const made = this.#turns.run(async () => {
      this.isUsed = false;
      const backEnd = await this.host.backEnd();
      const git = await this.#worktree();
      await Deno.mkdir(layout.shown, { recursive: true, mode: 0o700 });
      const isNew = !existsSync(layout.repository);
      await Promise.all([
        writeTemplate(layout, git),
        backEnd.name === "nono" && writeGitProgram(layout, git),
        shieldLinks(git, true),
      ]);
      showBranch(layout, this.#branch);
      if (isNew) await this.#make(git);
      for (const text of limitsOf(git)) agent.warn(text);
      return { git, backEnd, isNew, ...await git.folders() };
    });
    const ready = this.#turns.run(async () => {
      const { git, backEnd, isNew, own, common } = await made;
      this.#inside = await Inside.open(layout, { ...this.host, git, backEnd });
      if (!isNew) {
        const isStale = existsSync(layout.retired);
        await this.#inside.furnish(this.#branch, { isAtRest: true, isStale });
        await this.#exchange({ git, isStale });
        await removeAll(layout.retired);
      }
      this.#watch(own, common);
    });
    ready.catch(() => {});
    const { own, common } = await made;
    const shared = [...objectFolders(`${common}/objects`), `${common}/lfs`, `${own}/modules`];
    return {
      read: [layout.shown, ...shared.flatMap((path) => realPath(path) ?? [])],
      write: [layout.repository],
      pointer: { path: `${agent.worktree}/.git`, file: layout.pointer },
      bin: layout.bin,
      ready,
    };
  }

  /** Never rejects. Resolves with why Pond must not commit, merge or push now, if there is a reason. */
  settle({ withRefs = false, mayRetry = true } = {}): Promise<Refusal | null> {
    this.#areRefsDue ||= withRefs;
    return this.#turns.run(async () => {
      if (!this.layout.isInUse || !existsSync(this.agent.worktree)) return null;
      const isDue = (mayRetry && this.#hasFailed) || this.#stamp !== await stampOf(this.#signs);
      if (isDue) await this.#exchange();
      else if (this.#areRefsDue) await this.#giveRefs().catch(() => this.#exchange());
      return this.#hindrance;
    });
  }

  close(): Promise<unknown> {
    this.#turns.run(() => this.#unwatch());
    return this.settle();
  }

  /** For an agent that is no longer contained. The folder stays, since it may hold a stash. */
  async retire(): Promise<void> {
    if (!this.layout.isInUse) return;
    await this.close();
    await this.#turns.run(async () => {
      await shieldLinks(await this.#worktree(), false);
      await Deno.writeTextFile(this.layout.retired, "");
    });
  }

  /** Whether its branch may have commits that were never taken. It starts no program. */
  get mayBeAhead(): boolean {
    const { agreed, isInUse } = this.layout;
    if (!isInUse || !agreed) return isInUse;
    const ref = textIn(this.layout, `refs/heads/${agreed.branch}`, MAX_HEAD_BYTES);
    return ref !== null && ref.trim() !== agreed.commit;
  }

  get isOffBranch(): boolean {
    const head = textIn(this.layout, "HEAD", MAX_HEAD_BYTES);
    return head !== null && head !== `ref: refs/heads/${this.layout.agreed?.branch}\n`;
  }

  remove(): Promise<void> {
    this.#turns.run(() => this.#unwatch());
    return this.#turns.run(() => removeOwn(this.layout.top));
  }

  async #make(git: Git): Promise<void> {
    await Deno.mkdir(this.layout.scratch, { recursive: true });
    const outside = await outsideOf(git, this.layout);
    if (!outside) throw refusal(await git.ask(["symbolic-ref", "HEAD"]) ? "git-busy" : "detached");
    this.layout.agree(outside);
    await makeRepository(this.layout, git, outside.branch);
    await removeAll(this.layout.retired);
    await this.#noteSigns(git);
  }

  /** Landlock cannot protect a file in a folder that it grants, so the `.git` file is put back first. */
  async #worktree(): Promise<Git> {
    const { worktree } = this.agent;
    const project = await this.host.project();
    const [record, file] = [await recordOf(project, worktree), `${worktree}/.git`];
    const found = await lstat(file);
    if (record && !(found?.isFile && pointerIn(worktree) === record)) {
      if (found?.isDirectory) await setAside(file);
      await writePointer(file, `gitdir: ${record}`);
    }
    return openWorktree(project, worktree);
  }

  async #exchange({ git, isStale }: { git?: Git; isStale?: boolean } = {}): Promise<void> {
    const { agent, host, layout } = this;
    const [anew, withRefs] = [Boolean(git), Boolean(git) || this.#areRefsDue || this.#hasFailed];
    const earlier = this.#hindrance;
    this.#areRefsDue = this.#hasFailed = false;
    try {
      git ??= await this.#worktree();
      await this.#noteSigns(git);
      this.#inside ??= await Inside.open(layout, {
        ...host,
        git,
        backEnd: await this.host.backEnd(),
      });
      const inside = this.#inside;
      const look = await exchange({ git, inside, isStale, warn: (text) => agent.warn(text) });
      if (withRefs) await giveRefs(git, inside, { branch: this.#branch, anew });
      this.#hindrance = look?.isBusy ? refusal("contained-git-busy") : null;
      if (earlier) agent.clearWarnings(earlier.message);
      if (look && !look.isOnBranch && !look.isBusy) agent.warn(OFF_BRANCH);
      else agent.clearWarnings(OFF_BRANCH);
    } catch (error) {
      // It was removed by hand meanwhile. The exchange is due again once it is back.
      if (!anew && !existsSync(agent.worktree)) return void (this.#hasFailed = true);
      this.#hindrance = new Refusal(failureOf(error));
      // What the agent has committed stays as it is until something changes.
      this.#hasFailed = !isRefusal(error, "contained-git-unsound", "contained-git-too-large");
      // A failure's own writes must not set off the next try.
      if (this.#hasFailed) this.#stamp = await stampOf(this.#signs);
      if (isRefusal(error, "contained-git-locked", "git-locked", "branch-moved")) return;
      agent.warn(this.#hindrance.message);
    }
  }

  /** A turn waits for this, and most often nothing else has changed. Refs are the project's. */
  async #giveRefs(): Promise<void> {
    this.#areRefsDue = false;
    try {
      await giveRefs(await this.host.project(), this.#inside!, {
        branch: this.#branch,
        anew: false,
      });
    } catch (error) {
      this.#areRefsDue = true;
      throw error;
    }
  }

  get #branch(): string {
    return this.layout.agreed?.branch ?? this.agent.record.branch;
  }

  async #noteSigns(git: Git): Promise<void> {
    const { own, common } = await git.folders();
    const refs = [`refs/heads/${this.#branch}`, "packed-refs", "reftable/tables.list"];
    const names = ["HEAD", "index", "index.lock", ...refs, ...UNFINISHED];
    this.#signs = [
      ...[this.layout.repository, own].flatMap((top) => names.map((name) => `${top}/${name}`)),
      ...refs.map((name) => `${common}/${name}`),
      `${this.agent.worktree}/.git`,
    ];
    this.#stamp = await stampOf(this.#signs);
  }

  /** Git takes a lock at the top of its folder for each change to the index or the current branch. */
  #watch(own: string, common: string): void {
    this.#unwatch();
    const { worktree } = this.agent;
    const refs = ["refs/heads", "refs/remotes", "reftable"].map((name) => `${common}/${name}`);
    const follow = async (
      folders: string[],
      recursive: boolean,
      isNews: (path: string) => boolean,
    ) => {
      const watcher = Deno.watchFs(folders.filter(existsSync), { recursive });
      this.#watchers.push(watcher);
      for await (const { kind, paths } of watcher) {
        if (kind !== "access" && paths.some(isNews)) this.#background.request();
      }
    };
    // Without a watch, the two sides still meet at each turn and whenever Pond looks.
    Promise.all([
      follow([this.layout.repository, own], false, () => true),
      follow([worktree], false, (path) => basename(path) === ".git"),
      follow(refs, true, (path) => {
        const names = [basename(this.agent.record.base).replace(/[~^].*/, ""), "tables.list"];
        return names.includes(basename(path)) && (this.#areRefsDue = true);
      }),
    ]).catch(() => {});
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}

async function stampOf(paths: string[]): Promise<string> {
  const found = await Promise.all(paths.map(lstat));
  return found.map((info) => info && `${info.ino} ${info.size} ${info.mtime?.getTime()}`).join();
}
