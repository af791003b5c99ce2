/** An agent's private git folder with no daemon, and a plain sandbox in which to be that agent. */
import assert from "node:assert/strict";
import { systemClock } from "../../lib/base/async/clock.ts";
import { Git } from "../../lib/core/git/git.ts";
import { writeEnter } from "../../lib/core/sandbox/enter.ts";
import { makePolicy } from "../../lib/core/sandbox/policy.ts";
import { PrivateGit } from "../../lib/features/contained/git/private_git.ts";

/** With `watches: false` nothing is exchanged until `settle`, so that both sides can move apart. */
export async function containedIn(scene, backEnd, { watches = false } = {}) {
  const { project: worktree, place: home, login } = scene;
  const warnings = new Set();
  const agent = {
    id: "agent",
    worktree,
    record: { branch: "task", base: "main" },
    warn: (text) => warnings.add(text),
    clearWarnings: (text) => warnings.delete(text),
  };
  const project = () => Git.at(scene.repo, login);
  const host = { clock: systemClock, home, project, backEnd: () => Promise.resolve(backEnd) };
  const git = new PrivateGit(host, agent);
  scene.onClose(() => git.close());
  const access = await git.open();
  if (!watches) await git.close();

  const [temp, control] = ["temp", "control"].map(() =>
    Deno.makeTempDirSync({ dir: scene.folder })
  );
  const policy = makePolicy({
    ...{ bundle: temp, project: worktree, gitFolder: null, workspace: worktree, temp },
    ...{ home: scene.home, pondHome: home.root, worktrees: home.worktrees, login, alsoRead: [] },
  });
  policy.read.push(...access.read);
  policy.write.push(...access.write);
  if (backEnd.name === "nono") policy.env.PATH = `${access.bin}:${policy.env.PATH}`;
  else {
    const standIn = Deno.readTextFileSync(access.pointer.file);
    policy.secrets = [{ path: access.pointer.path, standIn }];
  }
  const enter = writeEnter(backEnd, policy, control);
  const tries = (script) =>
    scene.run(enter, ["", "/bin/sh", "-ec", `export GIT_EDITOR=true\n${script}`]);
  return {
    git,
    warnings,
    /** As the next daemon has it. */
    anew: () => new PrivateGit(host, agent),
    tries,
    /** Shell text that must succeed. Resolves with its output. */
    async runs(script) {
      const { code, out, err } = await tries(script);
      assert.equal(code, 0, `${script}\n${out}${err}`);
      return out.trimEnd();
    },
    async settles() {
      assert.equal((await git.settle({ withRefs: true }))?.message, undefined);
    },
  };
}

/** The user's repository is sound, and holds nothing half made. */
export function assertSound(scene) {
  scene.git(scene.repo, "fsck", "--strict", "--no-dangling");
  const names = [...scene.files(`${scene.repo}/.git`).keys()];
  assert.deepEqual(
    names.filter((name) => /\.lock$|\/tmp[_/](?!pond-\w+\/)/.test(name.slice(scene.repo.length))),
    [],
  );
}
