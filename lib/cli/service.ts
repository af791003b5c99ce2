import { releaseFreeMemory } from "../platform/free_memory.ts";
import { Refusal } from "../refusals.ts";
import { revoke } from "./process.ts";
import type { Subcommand } from "./subcommand.ts";

export const service: Subcommand = {
  usage: "browser|friends|updates",
  summary: "For the daemon: run one of its services, which have the network",
  operands: [1, 1],
  async run({ operands: [name] }) {
    const socket = (await import("../service/inherited_socket.ts")).inheritedSocket();
    if (!socket || !["browser", "friends", "updates"].includes(name)) {
      throw new Refusal("bad-usage", "Pond's daemon starts its services itself.");
    }
    if (name === "browser") {
      const { serveBrowser } = await import("../browser/service/serve.ts");
      releaseFreeMemory();
      return serveBrowser(socket);
    }
    revoke("run", "sys");
    if (name === "updates") {
      const { serveUpdates } = await import("../updates/service.ts");
      revoke("read", "write");
      return serveUpdates(socket);
    }
    const { serveFriends } = await import("../friends/service.ts");
    releaseFreeMemory();
    await serveFriends(socket);
  },
};
