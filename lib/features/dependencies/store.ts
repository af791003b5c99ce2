/** The sets that the daemon knows. Only its memory vouches for them, so they end with it. */
import { existsSync, statfsSync } from "node:fs";
import { Queue } from "../../base/async/queue.ts";
import { discard } from "../../base/files.ts";
import { run } from "../../os/process/run.ts";
import { KeptSet, type Offer, placesOf, SET_NAME } from "./api.ts";
import { OFFER_VARIABLE } from "./shim.ts";

const GIB = 1024 ** 3;
const MAX_SETS = 8;
/** With both copies of each set. */
const MAX_BYTES = 8 * GIB;
const MAX_SET_BYTES = 2 * GIB;
const LEFT_FREE_BYTES = GIB;
const NICE = "/usr/bin/nice";
const COPY_LIMITS = { timeoutMs: 10 * 60_000, maxBytes: 1024 };

export class Store {
  /** The one that was used last comes last. */
  #sets: { repo: string; set: KeptSet }[] = [];
  /** The ids of the offers whose setups run. */
  #open = new Set<string>();
  #chores = new Queue();
  #stopping = new AbortController();

  constructor(private folder: string, private pond: string) {}

  open(repo: string, { mayKeep }: { mayKeep: boolean }): Offer {
    Deno.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = statfsSync(this.folder);
    // The worktree's own copy and the store's two have yet to be made.
    const fits = Math.max(0, (bavail * bsize - LEFT_FREE_BYTES) / 3);
    const sets = this.#sets.filter((one) => one.repo === repo).map(({ set }) => set);
    const id = crypto.randomUUID();
    this.#open.add(id);
    return { id, store: this.folder, sets, room: mayKeep ? Math.min(MAX_SET_BYTES, fits) : 0 };
  }

  close({ id }: Offer): void {
    this.#open.delete(id);
    this.tidy();
  }

  add(repo: string, set: KeptSet): void {
    this.#sets = this.#sets.filter((one) => one.repo !== repo || one.set.key !== set.key);
    this.#sets.push({ repo, set });
    const bytes = () => this.#sets.reduce((sum, { set }) => sum + 2 * set.bytes, 0);
    while (this.#sets.length > MAX_SETS || bytes() > MAX_BYTES) this.#sets.shift();
  }

  noteUse({ name }: KeptSet): void {
    this.#sets.sort((a, b) => Number(a.set.name === name) - Number(b.set.name === name));
  }

  drop({ name }: KeptSet): void {
    this.#sets = this.#sets.filter(({ set }) => set.name !== name);
  }

  dropProject(repo: string): void {
    this.#sets = this.#sets.filter((one) => one.repo !== repo);
    this.tidy();
  }

  /** In the background, removes what no set or setup needs, and replaces the copies that were taken. */
  tidy(): void {
    this.#chores.run(async () => {
      await this.#sweep();
      for (const { set } of this.#sets.toReversed()) {
        if (!existsSync(placesOf(this.folder, set.name).ready)) await this.#makeReady(set);
      }
    });
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #makeReady(set: KeptSet): Promise<void> {
    const { signal } = this.#stopping;
    if (signal.aborted) return;
    const offer: Offer = { id: crypto.randomUUID(), store: this.folder, sets: [set], room: 0 };
    const env = { [OFFER_VARIABLE]: JSON.stringify(offer), PATH: "/usr/bin:/bin" };
    const ran = await run(NICE, {
      ...COPY_LIMITS,
      args: [this.pond, "dependencies"],
      cwd: "/",
      env,
      signal,
    });
    const stamps = KeptSet.shape.stamps.safeParse(ran.stdout.toString().trim()).data;
    if (stamps) return void (set.stamps = stamps);
    this.drop(set);
    await this.#sweep();
  }

  /** Only names of Pond's own making, since a link may have taken the folder's place. */
  async #sweep(): Promise<void> {
    for (const { name } of await Array.fromAsync(Deno.readDir(this.folder)).catch(() => [])) {
      const needed = [...this.#open, ...this.#sets.map(({ set }) => set.name)];
      if (!SET_NAME.test(name) || needed.some((start) => name.startsWith(start))) continue;
      await discard(`${this.folder}/${name}`);
    }
  }
}
