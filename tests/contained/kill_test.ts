/** A kill while Pond takes a contained agent's branch, and while that agent commits. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Git } from "../../lib/core/git/git.ts";
import { Inside } from "../../lib/features/contained/git/inside.ts";
import { BACK_END, NEEDS_BACK_END, sceneTest } from "../sandbox/support.ts";
import { assertSound, containedIn } from "./git_scene.ts";

const CALLS = [[Git.prototype, "bytes"], [Git.prototype, "ask"], [Inside.prototype, "run"]];
const EARLY_POINTS = 3;

/**
 * Lets `job` start only so many programs, and then never lets it go on, so it clears nothing up.
 * One that was being sent a pack gets half of it. Resolves with the names of those that ran.
 */
async function killedAfter(count, job) {
  const [names, running, killed] = [[], [], Promise.withResolvers()];
  const undo = CALLS.map(([prototype, name]) => {
    const real = prototype[name];
    prototype[name] = function (args, options, ...rest) {
      if (names.length < count) {
        names.push(args[0]);
        running.push(real.call(this, args, options, ...rest));
        return running.at(-1);
      }
      if (options?.input instanceof Uint8Array) {
        const input = options.input.subarray(0, options.input.length >> 1);
        running.push(real.call(this, args, { ...options, input }));
      }
      killed.resolve();
      return new Promise(() => {});
    };
    return () => prototype[name] = real;
  });
  await Promise.race([job(), killed.promise]);
  await Promise.allSettled(running);
  for (const each of undo) each();
  return names;
}

sceneTest("a kill at any point loses no commit, and leaves no trace", async (scene, t) => {
  const { repo, project } = scene;
  const { runs, tries, anew, warnings } = await containedIn(scene, BACK_END);
  const refs = () => scene.git(repo, "for-each-ref", "--format=%(refname)");
  const refsBefore = refs();

  await t.step("while Pond takes the branch", async () => {
    let round = 0;
    async function tryAt(point) {
      const amends = ++round % 2 === 0 ? "--amend" : "";
      const [tip, staged] = (await runs(`echo ${round} >a; git add a; git commit -qm a ${amends}
        echo ${round} >b; git add b; git commit -qm b; echo ${round} >c; git add c
        git rev-parse HEAD; git write-tree`)).split("\n");
      const names = await killedAfter(point, () => anew().settle());
      assertSound(scene);
      const next = anew();
      if (next.mayBeAhead) assert.equal(await next.settle(), null);
      const taken = [scene.git(repo, "rev-parse", "task"), scene.git(project, "write-tree")];
      assert.deepEqual(taken, [tip, staged], `after ${names}`);
      return names;
    }
    const names = await tryAt(Infinity);
    // Every point from the first write to the user's repository, and some before it.
    const first = names.indexOf("unpack-objects");
    assert.ok(first > 0);
    const early = await fc.sample(fc.nat(first - 1), { seed: 17, numRuns: EARLY_POINTS });
    for (const point of [...early, ...[...names.keys()].slice(first)]) await tryAt(point);
  });

  await t.step("while the agent commits", async () => {
    const points = [
      ["pre-commit", "*", false],
      ["reference-transaction", "prepared", false],
      ["reference-transaction", "committed", true],
      ["post-commit", "*", true],
    ];
    for (const [round, [hook, state, isMade]] of points.entries()) {
      const { code } = await tries(`hooks=$(mktemp -d); echo killed ${round} >a
        printf '#!/bin/sh\\ncase $1 in ${state}) kill -9 $PPID; esac\\n' >"$hooks/${hook}"
        chmod +x "$hooks/${hook}"; git -c core.hooksPath="$hooks" commit -qam "killed ${round}"`);
      assert.equal(code, 137);
      const next = anew();
      await next.open();
      await next.close();
      assert.equal(
        scene.git(repo, "log", "-1", "--format=%s", "task") === `killed ${round}`,
        isMade,
      );
      assert.equal(Deno.readTextFileSync(`${project}/a`), `killed ${round}\n`);
    }
    await runs("git commit -qam last --allow-empty");
    assert.equal(await anew().settle(), null);
    assert.equal(scene.git(repo, "log", "-1", "--format=%s", "task"), "last");
  });
  assertSound(scene);
  assert.deepEqual([refs(), [...warnings]], [refsBefore, []]);
}, NEEDS_BACK_END);
