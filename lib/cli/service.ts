import { Refusal } from "../refusals.ts";
import { revoke } from "./process.ts";
import type { Subcommand } from "./subcommand.ts";

export const service: Subcommand = {
  usage: "browser|friends",
  summary: "For the daemon: run one of its services, which have the network",
  operands: [1, 1],
  async run({ operands: [name] }) {
    const socket = (await import("../service/inherited_socket.ts")).inheritedSocket();
    if (!socket || (name !== "browser" && name !== "friends")) {
      throw new Refusal("bad-usage", "Pond's daemon starts its services itself.");
    }
    if (name === "browser") {
      return (await import("../browser/service/serve.ts")).serveBrowser(socket);
    }
    revoke("run", "sys");
    await (await import("../friends/service.ts")).serveFriends(socket);
  },
};
