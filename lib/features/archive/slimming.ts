/** Removes an archive's tracked files after the archive is whole, so that nobody waits for the disk. */
import { existsSync } from "node:fs";
import { discard } from "../../base/files.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { commitOf } from "../../core/git/repository.ts";
import { FileThreads } from "./file_threads.ts";
import type { Surveyed } from "./file_work.ts";
import type { ArchiveHost } from "./host.ts";
import { Archive } from "./layout.ts";
import { checkPlaces } from "./places.ts";
import { refusal } from "./refusals.ts";

const UNFINISHED =
  "The archive is whole, but Pond could not remove the files that the repository also holds. It tries again when the daemon next starts.";

type Batch = Pick<Surveyed, "line" | "stamps">;

export class Slimming {
  /** A job goes on only while it is its agent's latest. */
  #jobs = new Map<Agent, Promise<void>>();

  constructor(private host: ArchiveHost) {}

  /** Call it in the turn of the agent's lifecycle in which it was archived. */
  start(agent: Agent, batches: Batch[]): void {
    if (batches.length > 0) this.#run(agent, () => Promise.resolve(batches));
    else this.#jobs.delete(agent);
  }

  /** Takes up what the last daemon left undone, one archive at a time. */
  async resume(): Promise<void> {
    const { agents, home, projects } = this.host;
    for (const agent of agents.all.filter(({ status }) => status === "archived")) {
      const archive = new Archive(home, agent);
      if (!existsSync(archive.slimming) || this.#jobs.has(agent)) continue;
      await this.#run(agent, async () => {
        await checkPlaces(home, agent);
        // Without the ref, these files may be the only copies.
        const isKept = archive.exists && await commitOf(await projects.of(agent), archive.ref);
        if (!isKept) throw refusal("archive-damaged");
        return unstamped((await archive.dropped(await archive.read())).batches);
      });
    }
  }

  async ended(agent: Agent): Promise<void> {
    await this.#jobs.get(agent);
  }

  #run(agent: Agent, find: () => Promise<Iterable<Batch>>): Promise<void> {
    const archive = new Archive(this.host.home, agent);
    const isWanted = () =>
      this.#jobs.get(agent) === job && agent.status === "archived" && this.host.agents.has(agent);
    /** A restore, a delete, a look inside or the daemon's stop waits for one step at most. */
    const step = <T>(work: () => Promise<T>) =>
      agent.lifecycle.run(() => isWanted() ? work() : null);

    const job: Promise<void> = (async () => {
      using threads = new FileThreads();
      const batches = await step(find) ?? [];
      for (const batch of batches) {
        await step(() =>
          threads.each(
            { count: 1, batches: [batch] },
            (batch, call) => call("drop", { root: archive.files, ...batch }),
          )
        );
        if (!isWanted()) return;
      }
      await step(() => discard(archive.slimming));
    })().catch(() => void (isWanted() && agent.warn(UNFINISHED)))
      .finally(() => this.#jobs.get(agent) === job && this.#jobs.delete(agent));
    this.#jobs.set(agent, job);
    return job;
  }
}

/** With no stamp, each file is read again before it goes. */
function* unstamped(batches: Iterable<unknown[]>): Generator<Batch> {
  for (const files of batches) {
    yield { line: new TextEncoder().encode(JSON.stringify(files)), stamps: "" };
  }
}
