import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseDiff } from "./scan.ts";

const TRICKS = [
  "diff --git a/x b/x",
  "@@ -1 +1 @@",
  "+++ b/x",
  "--- a/x",
  "Binary files a and b differ",
  ":1 A",
  "",
  "\r",
  "é",
];

Deno.test("no file's name or lines are taken for git's own", async () => {
  const folder = Deno.makeTempDirSync();
  const git = (...args) => {
    const env = { GIT_CONFIG_NOSYSTEM: "1" };
    const { stdout } = new Deno.Command("/usr/bin/git", { args, cwd: folder, env, clearEnv: true })
      .outputSync();
    return new TextDecoder().decode(stdout);
  };
  const piece = fc.constantFrom(...TRICKS);
  const name = fc.array(piece, { maxLength: 3 }).map((parts) =>
    parts.join("\n").replaceAll("/", " ")
  );
  const files =
    (await fc.sample(fc.tuple(name, fc.array(piece, { maxLength: 6 })), { seed: 1, numRuns: 200 }))
      .map(([name, lines], index) => [`${100 + index}${name}`, lines]);
  git("init", "--quiet");
  for (const [name, lines] of files) {
    Deno.writeTextFileSync(`${folder}/${name}`, lines.map((line) => `${line}\n`).join(""));
  }
  git("add", "--all");
  const parsed = await parseDiff(git("diff", "--cached", "--raw", "-z", "--patch"));
  Deno.removeSync(folder, { recursive: true });

  assert.deepEqual(
    parsed.map((
      { path, form, added, hunks },
    ) => [path, form, added, hunks.split("\n").slice(1, -1)]),
    files.map(([name, lines]) => [name, "text", lines.length, lines.map((line) => `+${line}`)]),
  );
});
