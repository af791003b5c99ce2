import { Socket } from "node:net";
import { delay } from "../../base/async/deadline.ts";
import type { Home } from "../../os/home.ts";
import { closeDescriptor } from "../../os/platform/descriptors.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { openHelper } from "../../os/platform/open_helper.ts";
import type { Environment } from "../../os/platform/system.ts";
import { connectUnix } from "../../os/platform/unix_socket.ts";
import { ownChild } from "../../os/process/children.ts";
import { pondEnvironment } from "../../os/process/environment.ts";
import { computerFiles } from "./files.ts";
import { refusal } from "./refusals.ts";

const START_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

/**
 * Starts pond-computer and connects to it. The daemon does this for the agent, so that the helper
 * has the daemon's display and belongs to no agent's process tree.
 */
export async function launchHelper(
  { bin, home, env }: { bin: string; home: Home; env: Environment },
): Promise<Socket> {
  const { socket, log } = computerFiles(home);
  const helper = openHelper({ bin, log, env: pondEnvironment(env, home.root) }, ownChild);
  for (let waited = 0; waited < START_TIMEOUT_MS && !helper.hasFailed(); waited += POLL_MS) {
    const fd = connectUnix(socket);
    if (fd !== null) {
      const peer = kernel.peerOf(fd);
      if (peer?.process && peer.uid === Deno.uid() && helper.is(peer.process.pid)) {
        return new Socket({ fd, readable: true, writable: true });
      }
      closeDescriptor(fd);
    }
    await delay(POLL_MS);
  }
  throw refusal("computer-start");
}
