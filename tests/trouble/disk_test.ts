/** A full or read-only disk: a small tmpfs, which only a private mount namespace can see. */
import assert from "node:assert/strict";
import { ROOT } from "../support/install.ts";

Deno.test({
  name: "a full or read-only disk is named (Linux only: it mounts a tmpfs)",
  ignore: Deno.build.os !== "linux",
}, async () => {
  const { success, stdout, stderr } = await new Deno.Command("/usr/bin/unshare", {
    args: [
      ...["--map-root-user", "--mount", Deno.execPath(), "test", "--allow-all", "--no-check"],
      `${import.meta.dirname}/on_small_disk.ts`,
    ],
    cwd: ROOT,
  }).output();
  assert.ok(success, [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n"));
});
