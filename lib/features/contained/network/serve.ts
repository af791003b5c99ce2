/** `pond service contained`: one agent's only way out, and the way in to its servers. */
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import type { Duplex } from "node:stream";
import { Queue } from "../../../base/async/queue.ts";
import { surviveRejections } from "../../../base/log.ts";
import { linkOver } from "../../../protocol/link.ts";
import { Admissions } from "../../browser/service/admissions.ts";
import { Gate } from "../../browser/service/gate.ts";
import { Proxy } from "../../browser/service/proxy.ts";
import { INNER_PROXY_PORT } from "../limits.ts";
import { REFUSALS } from "../refusals.ts";
import { dial, Ferry, receive } from "./ferry.ts";
import { type DaemonCalls, LINK, NOTICE, type ServiceCalls } from "./link_protocol.ts";

const BLOCKED = REFUSALS["contained-host"].message;

export async function serveContained(socket: Duplex): Promise<void> {
  surviveRejections("carrying a connection");
  const admissions = new Admissions((origin, resolved) => link.call("admit", { origin, resolved }));
  const resolve = async (name: string) =>
    (await lookup(name, { all: true })).map(({ address }) => address);
  const gate: Gate = new Gate(admissions, resolve);
  const decoy = createServer((client) => client.destroy());
  const turns = new Queue();
  let ferry: Ferry;

  const methods: ServiceCalls = {
    async start({ side, folder, isApart }) {
      // The whole path may be too long for a socket.
      Deno.chdir(folder);
      ferry = new Ferry(side === "inside" ? "outside" : "inside");
      if (side === "inside") return await receive(side, dial).then(() => null);

      // Few programs show what a proxy answers, so the sentence also follows the command.
      const onBlocked = () => Deno.writeTextFileSync(NOTICE, `${BLOCKED}\n`);
      const proxy = new Proxy(gate, { blocked: BLOCKED, onBlocked });
      const port = Number(new URL(await proxy.listen()).port);
      await once(decoy.listen(0, "127.0.0.1"), "listening");
      if (isApart) {
        await receive(side, async (wanted) => {
          if (wanted === INNER_PROXY_PORT) return dial(port);
          return await gate.open(new URL(`http://localhost:${wanted}`));
        });
      }
      return {
        proxy: isApart ? INNER_PROXY_PORT : port,
        password: proxy.credentials.password,
        decoy: (decoy.address() as AddressInfo).port,
      };
    },
    carry: ({ ports }) => turns.run(() => ferry.carry(ports)),
    keep: ({ granted }) => gate.keep(granted),
  };
  const link = linkOver<DaemonCalls>(socket, { ...LINK, methods });
  await link.closed;
}
