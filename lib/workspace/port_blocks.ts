import { isPortFree } from "../platform/ports.ts";
import { Refusal } from "../refusals.ts";

/** Below the ports that either system hands out by itself. */
const FIRST_PORT = 20_000;
const BLOCKS = 1000;
export const BLOCK_SIZE = 10;

/** The first port of a block that no agent has and in which nothing listens. */
export function freePortBlock(taken: Set<number>): number {
  for (let block = 0; block < BLOCKS; block++) {
    const first = FIRST_PORT + block * BLOCK_SIZE;
    const ports = Array.from({ length: BLOCK_SIZE }, (_, offset) => first + offset);
    if (!taken.has(first) && ports.every(isPortFree)) return first;
  }
  throw new Refusal("no-ports");
}
