import assert from "node:assert/strict";
import { once } from "node:events";
import { ended } from "../../../tests/support/waiting.ts";
import { spawnWithSocket } from "./spawn_with_socket.ts";

const options = { sanitizeOps: false, sanitizeResources: false };

Deno.test("only a child that is signed like us gets the socket", options, async () => {
  const pids = [];
  const start = (verdict) =>
    spawnWithSocket("/bin/sh", {
      args: ["-c", "echo $$ >&3; exec /bin/sleep 600"],
      env: {},
      graceMs: verdict ? 0 : 600_000,
      isSigned: (pid) => pids.push(pid) && verdict,
    });

  assert.equal(start(false), null);
  await ended(pids[0]);

  const socket = start(true);
  assert.equal(Number((await once(socket, "data"))[0]), pids[1]);
  socket.destroy();
  await ended(pids[1]);
});
