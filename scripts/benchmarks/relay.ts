/** Benchmarks pond-relay. docs/performance.md has the method and the figures. */
import { CONNECTIONS, idleConnections, POSTS_A_SECOND } from "./relay/idle.ts";
import { findNtfy } from "./relay/ntfy.ts";
import { CLIENTS, ITEM_BYTES, ntfyPosts, postgresPosts, sqlitePosts } from "./relay/posts.ts";
import { quantile } from "./statistics.ts";

const ROUNDS = 3;
const SECONDS = 5;
const PARTS: Record<string, () => Promise<void>> = { posts, idle, postgres };

/** Prints the rounds and returns their median. */
function report(name: string, rounds: number[]): number {
  const median = quantile(rounds, 0.5);
  console.log(`  ${name}: ${median.toFixed(0)} (rounds: ${rounds.map(Math.round).join(", ")})`);
  return median;
}

async function posts(): Promise<void> {
  const ntfy = await findNtfy();
  console.log(`Durable posts a second, ${CLIENTS} clients, ${ITEM_BYTES} bytes each`);
  const [theirs, ours]: number[][] = [[], []];
  // Turn about, so that a change in the machine's load falls on both.
  for (let round = 0; round < ROUNDS; round++) {
    theirs.push(await ntfyPosts(ntfy, SECONDS));
    ours.push(await sqlitePosts(SECONDS));
  }
  const ratio = report("pond-relay on SQLite", ours) / report("ntfy", theirs);
  console.log(`  ratio: ${ratio.toFixed(1)} (target: at least 2)`);
}

async function postgres(): Promise<void> {
  console.log("The same load on PostgreSQL");
  const rounds: number[] = [];
  while (rounds.length < ROUNDS) rounds.push(await postgresPosts(SECONDS));
  report("pond-relay on PostgreSQL", rounds);
}

async function idle(): Promise<void> {
  console.log(`${CONNECTIONS} idle connections, ${POSTS_A_SECOND} posts a second among them`);
  const { peakMegabytes, delays } = await idleConnections();
  const [median, p99, worst] = [0.5, 0.99, 1].map((part) => quantile(delays, part).toFixed(1));
  console.log(`  peak memory: ${peakMegabytes.toFixed(0)} MB (target: under 500)`);
  console.log(
    `  delivery: median ${median} ms, p99 ${p99} ms (target: under 50), worst ${worst} ms`,
  );
}

if (Deno.args.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`Name any of these parts, or none for all: ${Object.keys(PARTS).join(", ")}.`);
  Deno.exit(2);
}
try {
  const load = Deno.loadavg()[0].toFixed(2);
  console.log(`${Deno.build.target}, ${navigator.hardwareConcurrency} cores, load average ${load}`);
  for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) await PARTS[name]();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  Deno.exit(1);
}
