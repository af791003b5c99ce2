/** Pond as a user gets it: from a git URL or an archive, with nothing of the build left. */
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import { archiveName } from "../../scripts/packaging/archives.ts";
import { scratchFolder } from "../../scripts/packaging/files.ts";
import { run } from "../../scripts/packaging/run.ts";
import { HOST } from "../../scripts/packaging/targets.ts";
import { BUNDLED, PINNED_CLAUDE, ROOT, World } from "../support/world.ts";
import { assertRelayServes, finish } from "./support.ts";

const NOBODY = 65534;

/** A clone of the files as they are now, committed or not. */
async function cloneInto(folder) {
  const git = (...args) =>
    run("git", ["--git-dir", `${folder}/pond.git`, ...args], {
      cwd: ROOT,
      env: { GIT_CONFIG_GLOBAL: "/dev/null" },
    });
  await git("init", "--quiet", "--bare");
  await git("--work-tree", ROOT, "add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  await git("--work-tree", ROOT, ...author, "commit", "--quiet", "--message", "Start");
  await run("git", ["clone", "--quiet", `file://${folder}/pond.git`, `${folder}/clone`]);
  return `${folder}/clone`;
}

/** `install` puts Pond in a home folder, as its `pond-install`. Only root can become another user. */
async function assertRunsInAnotherHome(install) {
  const world = new World();
  try {
    world.install = `${world.home}/pond-install`;
    await install(world.install);
    if (Deno.uid() === 0) {
      cpSync(PINNED_CLAUDE, `${world.home}/tools/claude`);
      await run("chown", ["-R", `${NOBODY}:${NOBODY}`, world.folder]);
      world.user = { uid: NOBODY, gid: NOBODY };
    }
    const options = { env: world.env, clearEnv: true, cwd: world.home, ...world.user };
    assert.equal((await finish("/bin/bash", ["-ic", "command -v deno"], options)).code, 1);

    const { id, worktree } = await world.json(["new", "hello there"]);
    await world.status(id, "idle");
    assert.match(await world.screen(id), /hello there/);
    assert.equal(Deno.statSync(worktree).uid, world.user.uid ?? Deno.uid());
    await assertRelayServes(`${world.install}/bin/pond-relay`, "relay-data", options);
  } finally {
    await world.close();
  }
}

Deno.test({
  name: "with the clone gone and no Deno on the PATH",
  sanitizeOps: false,
  sanitizeResources: false,
}, async (t) => {
  using scratch = scratchFolder();
  const [built, out] = [`${scratch.path}/built`, `${scratch.path}/out`];
  const clone = await cloneInto(scratch.path);
  await run(`${clone}/scripts/build`, [built]);
  await run(`${clone}/scripts/release`, ["--bundled", "--out", out, "example/pond"], {
    // The archive's size does not matter here, and gzip's usual level takes three times as long.
    env: { GZIP: "-1" },
  });
  Deno.removeSync(clone, { recursive: true });

  await t.step("an install from a git URL runs an agent and the relay", async () => {
    assert.ok(!existsSync(`${built}/lib/pond/release.json`));
    await assertRunsInAnotherHome((root) => run("mv", [built, root]));
  });

  await t.step("an archive matches its checksum, and runs an agent and the relay", async () => {
    const archive = archiveName(HOST, "bundled");
    const check = await run("shasum", ["-a", "256", "-c", "SHA256SUMS"], { cwd: out });
    assert.equal(check, `${archive}: OK\n`);
    await assertRunsInAnotherHome(async (root) => {
      Deno.mkdirSync(root);
      await run("tar", ["-xzf", `${out}/${archive}`, "--strip-components=1", "-C", root]);
      const read = (path) => Deno.readTextFileSync(`${root}/${path}`);
      assert.deepEqual(JSON.parse(read("lib/pond/release.json")), {
        latest: "https://api.github.com/repos/example/pond/releases/latest",
      });
      assert.match(read("share/zsh/site-functions/_pond"), /^#compdef pond/);
      assert.match(read("lib/pond/LICENSE"), /==== node-pty .*==== zod /s);
    });
  });
});

Deno.test("pond runs through a link to its bin folder", async () => {
  using scratch = scratchFolder();
  Deno.symlinkSync(`${BUNDLED}/bin`, `${scratch.path}/bin`);
  assert.match(await run(`${scratch.path}/bin/pond`, ["--version"]), /^pond \d/);
});

Deno.test("the files that the container copies are enough for the relay", async () => {
  using image = scratchFolder();
  const recipe = Deno.readTextFileSync(`${ROOT}/Containerfile`);
  for (const [, from, to] of recipe.matchAll(/^COPY --from=build (.+) (\S+)$/gm)) {
    const paths = from.split(" ").map((path) => path.replace(/^\/pond/, () => BUNDLED));
    Deno.mkdirSync(`${image.path}${to}`, { recursive: true });
    // By another process: a child forked here meanwhile would keep Deno open for writing (ETXTBSY).
    await run("cp", [...paths, `${image.path}${to}`]);
  }
  const [program] = JSON.parse(recipe.match(/^ENTRYPOINT (.+)$/m)[1]);
  await assertRelayServes(`${image.path}${program}`, `${image.path}/data`, {
    cwd: dirname(`${image.path}${program}`),
  });
});
