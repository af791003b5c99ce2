import assert from "node:assert/strict";
import * as fc from "fast-check";
import { guardOf, parseConfig, programSettings } from "./config_guard.ts";
import { programLines } from "./own_programs.ts";

const middle = fc.string({ unit: fc.constantFrom(..."aB.= /:@é"), maxLength: 8 });
const key = fc.oneof(
  fc.constantFrom("core.sshcommand", "core.askpass", "gpg.program", "gpg.ssh.program"),
  middle.chain((name) =>
    fc.constantFrom(`filter.${name}.clean`, `filter.${name}.process`, `merge.${name}.driver`)
  ),
);
const entry = fc.tuple(fc.constantFrom("system", "global", "local", "worktree"), key);

Deno.test("a program that the repository names gives way to the user's own, or to none", async () => {
  await fc.assert(
    fc.property(fc.array(entry), (entries) => {
      const config = parseConfig(
        entries.map(([scope, key]) => `${scope}\0${key}\n${scope}\nrun\0`).join(""),
      );
      const { settings } = guardOf(config, { areProgramsAllowed: false });
      const inForce = new Map([...config.map(({ key, value }) => [key, value]), ...settings]);
      for (const [scope, key] of entries) {
        assert.doesNotMatch(inForce.get(key), /local|worktree/);
        if (scope === "global" && !key.startsWith("merge.")) {
          assert.match(inForce.get(key), /global|system/);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a sheet names a repository's programs without their passwords", () => {
  const config = parseConfig(
    "local\0credential.https://token@host.test.helper\n!echo password=secret; x\0global\0gpg.program\ny\0",
  );
  assert.deepEqual(programLines(programSettings(config)), [
    "credential.https://…@host.test.helper = !echo password=…; x",
  ]);
});
