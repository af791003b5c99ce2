/** What processes use, from /proc. Linux only, but for `residentMegabytes`. */
import { kernel } from "../../lib/os/platform/kernel.ts";
import { run } from "./run.ts";

/** The process and all below it. */
export function familyOf(pid: number): number[] {
  const all = kernel.pids().flatMap((pid) => kernel.process(pid) ?? []);
  const children = Map.groupBy(all, ({ parent }) => parent);
  const family = [pid];
  for (const member of family) family.push(...children.get(member)?.map(({ pid }) => pid) ?? []);
  return family;
}

function read(pid: number, file: string): string {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    return "";
  }
}

/** The descendants of `pid` whose command line matches. */
export function findBelow(pid: number, command: RegExp): number[] {
  return familyOf(pid).slice(1).filter((pid) =>
    command.test(read(pid, "cmdline").replaceAll("\0", " "))
  );
}

export async function residentMegabytes(pid: number): Promise<number> {
  return Number(await run("ps", ["-o", "rss=", "-p", `${pid}`])) * 1024 / 1e6;
}

function megabytes(pids: number[], field: string): number {
  const line = RegExp(`^${field}: +(\\d+)`, "m");
  const kibibytes = pids.map((pid) => Number(line.exec(read(pid, "smaps_rollup"))![1]));
  return kibibytes.reduce((sum, size) => sum + size, 0) * 1024 / 1e6;
}

/** With each shared page divided among the processes that share it. */
export function proportionalMegabytes(pids: number[]): number {
  return megabytes(pids, "Pss");
}

/** Without the programs' files, which are in memory once however many copies run. */
export function unsharedMegabytes(pids: number[]): number {
  return megabytes(pids, "Pss_Anon");
}

export function descriptorCount(pid: number): number {
  return [...Deno.readDirSync(`/proc/${pid}/fd`)].length;
}

/** The nanoseconds that each thread has run. */
function threadTimes(pids: number[]): Map<string, number> {
  return new Map(
    pids.flatMap((pid) =>
      [...Deno.readDirSync(`/proc/${pid}/task`)].map(({ name }) =>
        [name, parseInt(read(pid, `task/${name}/schedstat`)) || 0] as const
      )
    ),
  );
}

/** Returns a function that gives the percentage of one core that the processes have used since. */
export function watchLoad(pids: number[]): () => number {
  const [start, before] = [performance.now(), threadTimes(pids)];
  return () => {
    let used = 0;
    for (const [thread, time] of threadTimes(pids)) used += time - (before.get(thread) ?? 0);
    return used / 1e4 / (performance.now() - start);
  };
}
