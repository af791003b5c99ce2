import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SUBCOMMANDS } from "../subcommands.ts";
import { expected } from "./expected.ts";

function after(line) {
  const next = expected(SUBCOMMANDS, line.split(" "));
  return typeof next === "string" ? next : next.map(({ word }) => word).join(" ");
}

Deno.test("what comes next is read from the usage lines and the options", () => {
  const cases = {
    "daemon ": "status stop restart",
    "daemon stop ": "",
    "wait a b ": "agents",
    "send a --attach ": "files",
    "skill ": "add list remove run",
    "skill add ": "folders",
    "skill remove ": "",
    "usage --percent 5 ": "report",
    "--json stop ": "agents",
    "pr ": "agents",
    "wait --timeout 5 ": "agents",
    "send 3f ": "",
    "read -": "--lines --reply --json --help",
    "new --repo ": "folders",
    "new --repo=": "folders",
    "new --title --repo ": "",
    "new --mode ": "manual plan accept-edits auto",
    "new --contained --mode=": "--mode=manual --mode=plan --mode=accept-edits --mode=auto",
    "new -- -": "",
    "wait 3f --status starting,working,needs-you,idle,failed,stopped,":
      "starting,working,needs-you,idle,failed,stopped,archived",
    "constructor ": "",
  };
  for (const [line, next] of Object.entries(cases)) assert.equal(after(line), next, line);
});

Deno.test("any command line gets words that no shell needs quoted", async () => {
  const known = Object.entries(SUBCOMMANDS)
    .flatMap(([name, { options = {} }]) => [name, ...Object.keys(options)]);
  const word = fc.oneof(fc.constantFrom(...known, "--", "", "__proto__"), fc.string());
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), fc.constantFrom("", "-"), (words, typed) => {
      const next = expected(SUBCOMMANDS, [...words, typed]);
      return typeof next === "string" || next.every(({ word }) => /^[a-z0-9.-]+$/.test(word));
    }),
    { seed: 1, numRuns: 500 },
  );
});
