import { PORTS_EACH } from "../../base/limits.ts";
import { isPortFree } from "../../os/platform/ports.ts";
import { refusal } from "../refusals.ts";

/** Below the ports that either system hands out by itself. */
const FIRST_PORT = 20_000;
const BLOCKS = 1000;

/** The first port of a block that no agent has and in which nothing listens. */
export function freePortBlock(taken: Set<number>): number {
  for (let block = 0; block < BLOCKS; block++) {
    const first = FIRST_PORT + block * PORTS_EACH;
    const ports = Array.from({ length: PORTS_EACH }, (_, offset) => first + offset);
    if (!taken.has(first) && ports.every(isPortFree)) return first;
  }
  throw refusal("no-ports");
}
