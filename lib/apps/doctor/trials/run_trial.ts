/** `pond-ptyd --trial NAME`, for `pond doctor`. It opens no Pond folder and serves nobody. */
import { spawn } from "node:child_process";
import { executable } from "../../../os/install/layout.ts";
import { kernel } from "../../../os/platform/kernel.ts";
import { containedFaults } from "./contained.ts";
import { kernelFaults } from "./kernel.ts";
import { keyringFaults } from "./keyring.ts";
import { terminalFaults } from "./terminal.ts";

const TRIALS = {
  /** The peer is a `pond` that takes the socket for a daemon's, and waits for its greeting. */
  kernel: (root: string) =>
    kernelFaults(kernel, {
      socket: `${Deno.cwd()}/ptyd.sock`,
      start: (options) =>
        spawn(executable(root, "pond"), ["daemon", "status"], {
          ...options,
          env: { ...options.env, POND_HOME: Deno.cwd(), PATH: "/usr/bin:/bin" },
        }),
    }),
  contained: containedFaults,
  keyring: keyringFaults,
  terminal: terminalFaults,
};

export type TrialName = keyof typeof TRIALS;

/** Prints what did not hold as one line of JSON, and exits. It runs in a scratch folder. */
export async function runTrial(name: string, root: string): Promise<never> {
  if (!Object.hasOwn(TRIALS, name)) {
    console.error("pond-ptyd: there is no such trial. Run `pond doctor`.");
    Deno.exit(2);
  }
  console.log(JSON.stringify(await TRIALS[name as TrialName](root)));
  Deno.exit(0);
}
