/** Any tree comes back from an archive exactly, or the archive is refused. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { linkElsewhere, plain } from "./support/work.ts";
import { worldTest } from "./support/world.ts";

const TRACKED = ["a", "d/a", "d/e/b", "é \n'\"", "-x", "A", "crlf.txt"];
const OTHERS = ["new", "d", "d/e", "d/new", "ignored", "node_modules/m", "target/CACHEDIR.TAG"];
const CONTENTS = ["", "a\n", "a\r\n", "\ufeffa", "Signature: 8a477f597d28d172789f06886806bc55\n"];

/** Shell code that is given a path, another path, some text and a mode. It may well fail. */
const STEPS = [
  'mkdir -p "$(dirname "$1")"; printf %s "$3" >"$1"',
  'mkdir -p "$(dirname "$1")"; printf %s "$3" >"$1"; git add -f "$1"; echo more >>"$1"',
  'printf %s "$3" >"$1$(printf "\\377")"; git add -A',
  'rm -rf "$1"',
  'mkdir -p "$1"',
  'test -L "$1" || chmod "$4" "$1"',
  'rm -rf "$1"; ln -s "$2" "$1"',
  'ln -f "$2" "$1"',
  'touch -t 200001010000 "$1"',
  'git mv "$1" "$2"',
  'git rm --cached "$1"',
  'echo soon >"$1"; git add -N "$1"',
  'git update-index --assume-unchanged "$1"; echo hidden >>"$1"',
  'git update-index --skip-worktree "$1"; rm "$1"',
  'git update-index --chmod=+x "$1"',
  "git update-index --split-index",
  "git sparse-checkout set --sparse-index d/e",
  "git add -A; git commit -m Work",
  "git commit --amend --allow-empty -m Amended",
  "git checkout --detach",
  'git init "$1.git"; cd "$1.git" && echo in >f && git add f && git commit -m In && git mv f g',
  'git init "$1.new"; echo in >"$1.new/f"; git -C "$1.new" add f',
];
/** Each makes a state that is refused. */
const RARE = [
  "git worktree add --detach inner",
  'id=$(git rev-parse main:a); printf "100644 $id 2\\tboth\\n" | git update-index --index-info',
];

/** Every name, mode, link, byte and file's time, and what git knows here and in each repository. */
const DESCRIBE = `
export GIT_OPTIONAL_LOCKS=0
find . -path ./.git -o -print0 | perl -0 -MDigest::SHA -e 'for (sort <STDIN>) {
  chomp; @s = lstat;
  print join(" ", $_, $s[2], -l _ ? readlink : -f _ ? (@s[3, 9], Digest::SHA->new->addfile($_, "b")->hexdigest) : ()), "\\n";
}'
git status --porcelain=2 --branch --ignored; git ls-files --stage -v; git diff --cached --binary
git reflog --format=%H%T`;

const path = fc.constantFrom(...TRACKED, ...TRACKED, ...OTHERS).map((name) => `./${name}`);
const step = fc.tuple(
  fc.oneof({ arbitrary: fc.constantFrom(...STEPS), weight: 80 }, fc.constantFrom(...RARE)),
  path,
  path,
  fc.constantFrom(...CONTENTS),
  fc.constantFrom("400", "500", "600", "755", "777", "4755"),
);

worldTest("any tree comes back exactly, or is refused untouched", plain, async (world) => {
  world.commit(world.repo, {
    ...Object.fromEntries(TRACKED.map((name) => [name, `${name}\n`])),
    ".gitignore": "ignored\nnode_modules/\ntarget/\n",
    ".gitattributes": "*.txt text eol=crlf\n",
  });
  const sh = (cwd, code, args = []) =>
    spawnSync("/bin/sh", ["-c", code, "sh", ...args], { cwd, env: world.env, encoding: "latin1" });
  const { disk, under } = linkElsewhere(world, "elsewhere");
  await world.startOwnedDaemon({ under });
  const owner = await world.owner();
  const outcomes = [];

  async function roundTrip(steps) {
    const { id, worktree } = await owner.call("agent.new", { repo: world.repo });
    for (const [code, ...args] of steps) sh(worktree, code, args);
    const { stdout: before, status } = sh(worktree, DESCRIBE);
    assert.equal(status, 0);
    const { error } = await owner.request("agent.archive", { id });
    outcomes.push(error?.code ?? "archived");
    if (error) assert.equal(error.kind, "refused", error.code);
    else {
      assert.ok(!existsSync(worktree));
      world.git(world.repo, "worktree", "prune");
      world.git(world.repo, "prune", "--expire=now");
      await owner.call("agent.restore", { id });
    }
    assert.equal(sh(worktree, DESCRIBE).stdout, before);
    await owner.call("agent.stop", { id });
  }

  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), roundTrip);
  await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
  Deno.removeSync(`${world.pondHome}/archive`);
  Deno.symlinkSync(`${disk}/elsewhere`, `${world.pondHome}/archive`);
  await fc.assert(property, { seed: 2, numRuns: 4, endOnFailure: true });
  assert.ok(outcomes.filter((outcome) => outcome === "archived").length > outcomes.length / 2);
});
