import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import { Refusal } from "../../core/refusals.ts";
import { revoke } from "../../os/process/own.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";

export const service: Subcommand = {
  usage: "browser|friends|updates",
  summary: "For the daemon: run one of its services, which have the network",
  operands: [1, 1],
  async run({ operands: [name] }) {
    const socket = (await import("../../os/process/inherited_socket.ts")).inheritedSocket();
    if (!socket || !["browser", "friends", "updates"].includes(name)) {
      throw new Refusal("bad-usage", "Pond's daemon starts its services itself.");
    }
    if (name === "browser") {
      const { serveBrowser } = await import("../../features/browser/service/serve.ts");
      releaseFreeMemory();
      return serveBrowser(socket);
    }
    revoke("run", "sys");
    if (name === "updates") {
      const { serveUpdates } = await import("../../features/updates/service.ts");
      revoke("read", "write");
      return serveUpdates(socket);
    }
    const { serveFriends } = await import("../../features/friends/service/service.ts");
    releaseFreeMemory();
    await serveFriends(socket);
  },
};
