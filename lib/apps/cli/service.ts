import type { Service, Subcommand } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";

export function service(services: Record<string, Service>): Subcommand {
  return {
    usage: Object.keys(services).join("|"),
    summary: "For the daemon: run one of its services",
    operands: [1, 1],
    async run({ operands: [name] }) {
      const socket = (await import("../../os/process/inherited_socket.ts")).inheritedSocket();
      if (!socket || !Object.hasOwn(services, name)) {
        throw refusal("bad-usage", "Pond's daemon starts its services itself.");
      }
      await services[name](socket);
    },
  };
}
