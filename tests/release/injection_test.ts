/** No variable makes an executable, bundled or compiled, run other code. */
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync } from "node:fs";
import { denoFlags } from "../../lib/os/install/runtime.ts";
import { addGuards } from "../../scripts/packaging/compile.ts";
import { BUNDLED, INSTALL, worldTest } from "../support/world.ts";
import { finish } from "./support.ts";

/** Arguments with which each starts, loads its addons and ends at once, and what it then says. */
const RUNS = {
  "pond": [["--version"], /^pond \d/],
  "pond-ptyd": [["nonsense"], /starts pond-ptyd when needed/],
  "pond-app": [[], /Run `pond`/],
  "pond-computer": [["--help"], /Pond starts this/],
  "pond-relay": [["--version"], /^pond-relay \d/],
};

/** It shows that it ran by its exit code, which takes no permission. */
const INTRUDER = "Deno.exit(77);";

for (const [name, [args, says]] of Object.entries(RUNS)) {
  worldTest(`no variable makes ${name} load other code`, async (world) => {
    const code = world.write(`${world.folder}/intruder.cjs`, INTRUDER);
    const start = (env) =>
      finish(`${INSTALL}/bin/${name}`, args, { env: { ...world.env, ...env }, clearEnv: true });

    const ignoring = await start({
      NODE_OPTIONS: `--require ${code} --import ${code}`,
      NAPI_RS_NATIVE_LIBRARY_PATH: code,
      DENO_V8_FLAGS: "--help",
      DENO_PERMISSION_BROKER_PATH: `${world.folder}/no-broker`,
      DENO_AUDIT_PERMISSIONS: `${world.folder}/audit`,
    });
    assert.match(ignoring.output, says);
    assert.ok(!existsSync(`${world.folder}/audit`));

    // A bundle ignores these too, and a compiled executable refuses to start.
    for (const file of ["main.js", "guard.js"]) {
      world.write(`${world.env.TMPDIR}/deno-compile-${name}/${file}`, INTRUDER);
    }
    for (
      const env of [
        { DENO_INTERNAL_CHILD_ENTRYPOINT: code, NODE_CHANNEL_FD: "0" },
        { TMPDIR: `${world.env.TMPDIR}/../tmp` },
      ]
    ) assert.notEqual((await start(env)).code, 77, JSON.stringify(env));
  });
}

worldTest("no script runs in the place of an addon", async (world) => {
  // With no package.json of its own, a bundle's code is as exposed as a compiled executable's.
  const root = `${world.env.TMPDIR}/copy`;
  for (
    const path of globSync(["bin/pond-ptyd", "lib/pond/{pond-ptyd.js,*.node}"], { cwd: INSTALL })
  ) {
    cpSync(Deno.realPathSync(`${INSTALL}/${path}`), `${root}/${path}`);
  }
  Deno.symlinkSync(Deno.execPath(), `${root}/lib/pond/deno`);
  const [args, says] = RUNS["pond-ptyd"];
  const start = () => finish(`${root}/bin/pond-ptyd`, args, { env: world.env, clearEnv: true });

  world.write(`${world.env.TMPDIR}/intruder.cjs`, INTRUDER);
  const above = world.write(
    `${world.env.TMPDIR}/package.json`,
    JSON.stringify({ name: `${root}/lib/pond`, exports: { "./*": "./intruder.cjs" } }),
  );
  assert.match((await start()).output, says);

  Deno.removeSync(above);
  Deno.removeSync(`${root}/lib/pond/pty.node`);
  world.write(`${root}/lib/pond/pty.node.js`, INTRUDER);
  assert.equal((await start()).code, 1);
});

worldTest("plain Deno does run the intruder", async (world) => {
  const env = { NODE_OPTIONS: `--require ${world.write(`${world.folder}/in.cjs`, INTRUDER)}` };
  const args = ["run", "-A", "--no-config", world.write("empty.js", "")];
  assert.equal((await finish(Deno.execPath(), args, { env })).code, 77);
});

worldTest(
  "a compiled executable's guards let only main.js run, from a plain TMPDIR",
  async (world) => {
    const cwd = world.folder;
    for (const file of ["main.js", "other.js"]) world.write(`${cwd}/${file}`, INTRUDER);
    const flags = [...addGuards(cwd), ...denoFlags("pond-relay")];
    const start = (file, TMPDIR) =>
      finish(Deno.execPath(), ["run", ...flags, file], { cwd, env: { TMPDIR } });
    assert.equal((await start("main.js", "/tmp/a..b/")).code, 77);
    for (
      const [file, folder, says] of [
        ["other.js", "/tmp", /only its own code/],
        ["main.js", "/tmp/../tmp", /in TMPDIR/],
      ]
    ) {
      const { code, output } = await start(file, folder);
      assert.equal(code, 1);
      assert.match(output, says);
    }
  },
);

Deno.test("no bundle names a package that Deno would search the disk for", () => {
  const paths = globSync(`lib/pond/*.js`, { cwd: BUNDLED });
  assert.ok(paths.length >= Object.keys(RUNS).length);
  for (const path of paths) {
    const code = Deno.readTextFileSync(`${BUNDLED}/${path}`);
    const named =
      /(?:\b(?:__require|import)\(|(?:^|[;}])import\b[^;"`\n]*\bfrom ?)["`](?!node:|\.\/)[^"`]+["`]/gm;
    assert.deepEqual(code.match(named), null, path);
  }
});
