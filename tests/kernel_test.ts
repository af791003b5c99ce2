/** What each system's back end must say about real processes and sockets. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { kernel } from "../lib/platform/kernel.ts";
import { worldTest } from "./support/world.ts";

worldTest("the kernel names a socket's peer, its ancestry and its environment", async (world) => {
  const path = `${world.folder}/peer.sock`;
  const server = createServer().listen(path);
  // A name that would shift every field of a carelessly read /proc/PID/stat.
  const program = `${world.folder}/a) R 1 1 (b`;
  Deno.symlinkSync("/usr/bin/perl", program);
  const code = "my $s = IO::Socket::UNIX->new(Peer => shift); <STDIN>";
  const child = spawn(program, ["-MIO::Socket::UNIX", "-e", code, path], {
    env: { MARK: "a b=c" },
    detached: true,
  });
  const [socket] = await once(server, "connection");
  socket.pause();

  const { uid, process } = kernel.peerOf(socket._handle.fd);
  assert.equal(uid, Deno.uid());
  const { pid } = child;
  assert.deepEqual(process, {
    ...process,
    pid,
    parent: Deno.pid,
    session: pid,
    group: pid,
    zombie: false,
  });
  assert.ok(process.started >= kernel.process(Deno.pid).started);
  assert.ok(kernel.pids().includes(pid));
  assert.ok(kernel.environmentOf(pid).includes("MARK=a b=c"));

  child.stdin.end();
  await once(child, "exit");
  assert.equal(kernel.process(pid), null);
  assert.equal(kernel.peerOf(socket._handle?.fd ?? -1)?.process ?? null, null);
  socket.destroy();
  server.close();
});
