/** Times agents whose setup is `npm ci` beside that command alone. docs/performance.md has the method. */
import assert from "node:assert/strict";
import { chooseCases } from "./options.ts";
import { printHeading, printRow } from "./report.ts";
import { milliseconds } from "./statistics.ts";
import { support } from "./support.ts";

const PACKAGES = 500;
const FILES_EACH = 100;
/** Time for the daemon to make the next copy, and to list what setup made. */
const REST_MS = 10_000;

const { World, PLAIN_SHELL } = await support("support/world.ts");
const { npmProject } = await support("support/npm_project.ts");
const { runs } = chooseCases({}, 3);

const world = new World({ claude: PLAIN_SHELL, env: { PATH: Deno.env.get("PATH") } });
try {
  const filesOf = (seed: number) =>
    Object.fromEntries(Array.from({ length: FILES_EACH - 1 }, (_, file) => [
      `part-${file % 10}/${file}.js`,
      Array.from({ length: 80 }, (_, line) => `exports.v${line} = ${seed * file * line};\n`)
        .join(""),
    ]));
  const packages = Object.fromEntries(
    Array.from({ length: PACKAGES }, (_, index) => [`package-${index}`, {
      files: filesOf(index),
      scripts: index === 0 ? { postinstall: "pwd >built" } : undefined,
    }]),
  );
  world.commit(world.repo, npmProject(world, packages, { prepare: "pwd >prepared" }).files);
  const owner = await world.owner();
  await owner.call("project.add", { repo: world.repo });
  await owner.call("settings.command", { repo: world.repo, kind: "setup", command: "npm ci" });

  const rest = () => new Promise((rested) => setTimeout(rested, REST_MS));
  let [last, copies] = ["", 0];
  const agent = () =>
    milliseconds(async () => {
      const { id, worktree } = await world.json(["new"]);
      await world.json(["wait", id, "--status", "idle"]);
      last = worktree;
    });
  const alone = () => {
    const cwd = `${world.folder}/alone-${copies++}`;
    world.git(world.repo, "worktree", "add", "--quiet", "--detach", cwd);
    const command = new Deno.Command("npm", { args: ["ci"], cwd, env: world.env, clearEnv: true });
    return milliseconds(async () => assert.ok((await command.output()).success));
  };

  // This fills npm's cache.
  await alone();
  const first = await agent();
  const [ours, npms]: number[][] = [[], []];
  for (let run = 0; run < runs; run++) {
    await rest();
    npms.push(await alone());
    ours.push(await agent());
    assert.ok(Deno.readTextFileSync(`${last}/node_modules/package-0/built`).startsWith(last));
  }
  const hurried = await agent();
  printHeading("npm ci alone");
  const row = { unit: "ms", peer: npms };
  printRow({ ...row, work: "A later agent, 50,000 files", pond: ours, target: "ratio 0.2" });
  printRow({ ...row, work: "  one straight after that", pond: [hurried] });
  printRow({ ...row, work: "  the first", pond: [first] });
} finally {
  await world.close();
}
