/**
 * The owned daemon, which kills itself after a number of steps that change something on disk. The
 * file `steps-left` in its home folder holds the number; without it nothing is counted. The count
 * ends with the next reply, and the file then goes, so that what follows a request never kills it.
 */
import { existsSync, rmSync } from "node:fs";
import { Git } from "../../lib/core/git/git.ts";
import { Channel } from "../../lib/protocol/channel.ts";
import { AgentRecords } from "../../lib/core/store/agent_records.ts";

const FUSE = `${Deno.env.get("HOME")}/steps-left`;
const WRITES = /^(update-ref|worktree,(add|remove)|read-tree|commit-tree|checkout-index|branch)/;

function step() {
  if (!existsSync(FUSE)) return;
  const left = Number(Deno.readTextFileSync(FUSE)) - 1;
  if (left > 0) return Deno.writeTextFileSync(FUSE, String(left));
  rmSync(FUSE);
  Deno.kill(Deno.pid, "SIGKILL");
}

const { send } = Channel.prototype;
Channel.prototype.send = function (message) {
  if ("result" in message || "error" in message) rmSync(FUSE, { force: true });
  send.call(this, message);
};

function count(owner, names, isStep = () => true) {
  for (const name of names) {
    const real = owner[name];
    owner[name] = function (...args) {
      const result = real.apply(this, args);
      const after = (value) => (isStep(String(args)) && step(), value);
      return result instanceof Promise ? result.then(after) : after(result);
    };
  }
}

count(
  Deno,
  ["rename", "remove", "mkdir", "writeTextFile"],
  (paths) => !/scratch\/\w+(\/obj|,\[|$)/.test(paths),
);
count(Git.prototype, ["bytes", "ask"], (args) => WRITES.test(args));
count(AgentRecords.prototype, ["add", "update"]);
await import("./owned_daemon.ts");
