/** Stands in for pond-app: types into the newest agent, and writes the times to a file. */
import { Buffer } from "node:buffer";
import { createInterface } from "node:readline";
import type { State } from "../../../lib/apps/daemon/api.ts";
import { VERSION } from "../../../lib/base/version.ts";
import { inheritedSocket } from "../../../lib/os/process/inherited_socket.ts";
import { PROTOCOL } from "../../../lib/protocol/channel.ts";
import { Typist } from "./echoes.ts";

const socket = inheritedSocket()!;
const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`);
const typist = new Typist();
const state = Promise.withResolvers<State>();

createInterface({ input: socket }).on("line", (line) => {
  const { id, result, event, terminal, data } = JSON.parse(line);
  if (id === 1) state.resolve(result);
  if (event !== "terminal.data") return;
  const output = Buffer.from(data, "base64");
  typist.see(output);
  send({ command: "terminal.ack", args: { terminal, bytes: output.length } });
});
send({ pond: PROTOCOL, version: VERSION });
send({ id: 1, command: "state.watch" });
const terminal = (await state.promise).agents.at(-1)!.terminals[0].id;
send({ command: "terminal.attach", args: { terminal } });
const times = await typist.time((key) =>
  send({ command: "terminal.input", args: { terminal, data: btoa(key) } })
);
Deno.writeTextFileSync(Deno.args[0], JSON.stringify(times));
Deno.exit(0);
