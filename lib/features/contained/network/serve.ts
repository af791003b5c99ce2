/** `pond service contained`: one agent's only way out, and the way in to its servers. */
import type { Duplex } from "node:stream";
import { Queue } from "../../../base/async/queue.ts";
import { surviveRejections } from "../../../base/log.ts";
import { linkOver } from "../../../protocol/link.ts";
import type { Admit } from "../../browser/service/admissions.ts";
import type { Gate } from "../../browser/service/gate.ts";
import { dial, Ferry, receive } from "./ferry.ts";
import { type DaemonCalls, LINK, type ServiceCalls } from "./link_protocol.ts";

export async function serveContained(socket: Duplex): Promise<void> {
  surviveRejections("carrying a connection");
  const admit: Admit = (origin, resolved) => link.call("admit", { origin, resolved });
  let woken: Promise<null> | undefined;
  const wake = () => woken ??= link.call("wake", {});
  const turns = new Queue();
  let ferry: Ferry;
  let gate: Gate;

  const methods: ServiceCalls = {
    async start({ side, folder, ...rest }) {
      // The whole path may be too long for a socket.
      Deno.chdir(folder);
      ferry = side === "inside" ? new Ferry("outside", wake) : new Ferry("inside");
      if (side === "inside") return await receive(side, dial).then(() => null);
      // Commands wait for the inside, which needs no HTTP.
      const opened = await (await import("./outside.ts")).openOutside(admit, rest);
      [gate] = opened;
      return opened[1];
    },
    carry: ({ ports }) => turns.run(() => ferry.carry(ports)),
    keep: ({ granted }) => gate.keep(granted),
  };
  const link = linkOver<DaemonCalls>(socket, { ...LINK, methods });
  await link.closed;
}
