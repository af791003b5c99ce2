import assert from "node:assert/strict";
import { Child } from "../relay/support/child.ts";

/** Starts the relay with `options`, sees that it answers, and stops it. Returns what it printed. */
export async function assertRelayServes(program, data, options = {}) {
  const args = ["--listen", "127.0.0.1:0", "--data", data];
  const relay = new Child(program, { args, clearEnv: true, ...options });
  try {
    const [, url] = await relay.prints(/started on (\S+)\n/);
    assert.equal(await (await fetch(`${url}/healthz`)).text(), "ok\n");
  } finally {
    await relay.stop("SIGTERM");
  }
  return relay.output;
}

/** Runs a program to its end, and returns its exit code and all that it printed. */
export async function finish(program, args, options = {}) {
  const child = new Child(program, { args, ...options });
  const { code } = await child.ended;
  return { code, output: child.output };
}
