/** The side of the service that has this computer's network. */
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Admissions, type Admit } from "../../browser/service/admissions.ts";
import { Gate } from "../../browser/service/gate.ts";
import { Proxy } from "../../browser/service/proxy.ts";
import { INNER_PROXY_PORT } from "../limits.ts";
import { REFUSALS } from "../refusals.ts";
import { dial, receive } from "./ferry.ts";
import { NOTICE, type Outside } from "./link_protocol.ts";

const BLOCKED = REFUSALS["contained-host"].message;

export async function openOutside(
  admit: Admit,
  { isApart, password }: { isApart: boolean; password: string },
): Promise<[Gate, Outside]> {
  const resolve = async (name: string) =>
    (await lookup(name, { all: true })).map(({ address }) => address);
  const gate = new Gate(new Admissions(admit), resolve);
  // Few programs show what a proxy answers, so the sentence also follows the command.
  const onBlocked = () => Deno.writeTextFileSync(NOTICE, `${BLOCKED}\n`);
  const proxy = new Proxy(gate, { blocked: BLOCKED, onBlocked });
  proxy.credentials.password = password;
  const port = Number(new URL(await proxy.listen()).port);
  const decoy = createServer((client) => client.destroy());
  await once(decoy.listen(0, "127.0.0.1"), "listening");
  if (isApart) {
    await receive(
      "outside",
      (wanted) =>
        wanted === INNER_PROXY_PORT ? dial(port) : gate.open(new URL(`http://localhost:${wanted}`)),
    );
  }
  return [gate, {
    proxy: isApart ? INNER_PROXY_PORT : port,
    decoy: (decoy.address() as AddressInfo).port,
  }];
}
