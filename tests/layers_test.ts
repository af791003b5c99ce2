/** The rules on who may import whom, held against the graph that Deno resolves. */
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { run } from "../scripts/packaging/run.ts";
import { breaches, cycles, FEATURE_FOLDERS, folderGraph, MAY_IMPORT } from "./support/layers.ts";
import { ROOT } from "./support/install.ts";

const PAGE = "ui/main.tsx";
/** Tests, their support, and what the build takes by its path. */
const NOT_IMPORTED =
  /_test\.tsx?$|\/testing\/|^lib\/os\/install\/(addons\/|(launcher|runtime)\.ts)/;

const folderOf = (path) => path.split("/")[0];
const nameOf = (address) =>
  address.startsWith("file:") ? relative(ROOT, fileURLToPath(address)) : address;

/** For each file that the executables and the page reach, its imports: `{ to, isType }`. */
async function readGraph() {
  const entry = Deno.makeTempFileSync({ suffix: ".ts" });
  try {
    const roots = [...globSync("bins/*.ts", { cwd: ROOT }), PAGE];
    const lines = roots.map((path) => `import "${pathToFileURL(join(ROOT, path))}";\n`);
    Deno.writeTextFileSync(entry, lines.join(""));
    const args = ["info", "--json", "--frozen", `--config=${ROOT}/deno.json`, entry];
    const { modules } = JSON.parse(await run(Deno.execPath(), args));
    const own = modules.filter(({ specifier }) => folderOf(nameOf(specifier)) in MAY_IMPORT);
    assert.deepEqual(own.flatMap(({ error }) => error ?? []), []);
    return new Map(own.map(({ specifier, dependencies = [] }) => [
      nameOf(specifier),
      dependencies.map(({ specifier, code, type }) => ({
        to: nameOf((code ?? type).specifier ?? specifier),
        isType: !code,
      })),
    ]));
  } finally {
    Deno.removeSync(entry);
  }
}

function impureInPage(graph) {
  const loaded = new Set([PAGE]);
  for (const file of loaded) {
    for (const { to, isType } of graph.get(file) ?? []) if (!isType) loaded.add(to);
  }
  const usesDeno = (file) => /\bDeno\./.test(Deno.readTextFileSync(join(ROOT, file)));
  return [...loaded].filter((name) => graph.has(name) ? usesDeno(name) : name.startsWith("node:"));
}

Deno.test("imports keep to the layers, types included", async (t) => {
  const graph = await readGraph();
  const edges = [...graph].flatMap(([from, imports]) =>
    // A package or a built-in module has a scheme.
    imports.filter(({ to }) => !to.includes(":")).map(({ to }) => [from, to])
  );
  const unreached = globSync("{lib,helper,relay,ui}/**/*.{ts,tsx}", { cwd: ROOT })
    .filter((path) => !graph.has(path) && !NOT_IMPORTED.test(path));

  await t.step("every source file is reached", () => assert.deepEqual(unreached, []));
  await t.step("none goes against them", () => assert.deepEqual(breaches(edges), []));
  await t.step(
    "no files or folders form a cycle",
    () => assert.deepEqual(cycles(folderGraph(edges)), []),
  );
  await t.step("the page runs only pure code", () => assert.deepEqual(impureInPage(graph), []));
});

Deno.test("a feature that needs the page has its folder in ui, and no other folder there is one", () => {
  // Only the page can send an owner's command, or show a slice of the state.
  const needsPage = (folder) =>
    globSync(`${folder}/**/*.ts`, { cwd: ROOT }).some((file) =>
      /\bowners\(|\b(agent|project)State\b/.test(Deno.readTextFileSync(join(ROOT, file)))
    );
  const namesOf = (folders) => folders.map((folder) => basename(folder));
  const inPage = globSync("ui/*/feature.tsx", { cwd: ROOT }).map((path) => path.split("/")[1]);
  const needed = namesOf(FEATURE_FOLDERS.filter(needsPage));
  assert.notEqual(needed.length, 0);
  assert.deepEqual(needed.filter((name) => !inPage.includes(name)), []);
  assert.deepEqual(inPage.filter((name) => !namesOf(FEATURE_FOLDERS).includes(name)), []);
});

Deno.test("each kind of wrong import is caught", () => {
  for (
    const edge of [
      "lib/base/a.ts lib/os/b.ts",
      "lib/protocol/a.ts lib/core/git/b.ts",
      "lib/core/git/a.ts lib/core/agents/b.ts",
      "lib/core/agents/a.ts lib/features/ship/b.ts",
      "lib/clis/claude/a.ts lib/features/ship/b.ts",
      "lib/features/ship/a.ts lib/clis/claude/b.ts",
      "lib/features/ship/a.ts lib/apps/daemon/api.ts",
      "lib/other/a.ts lib/base/b.ts",
      "lib/core/other/a.ts lib/base/b.ts",
      "lib/base/a.ts ui/b.ts",
      "helper/a.ts relay/b.ts",
      "ui/a.ts lib/clis/claude/b.ts",
      "ui/sidebar/a.ts ui/ship/b.ts",
      "ui/app.tsx ui/ship/feature.tsx",
      "ui/features.ts ui/ship/b.ts",
      "ui/model/a.ts lib/features/ship/api.ts",
    ]
  ) assert.equal(breaches([edge.split(" ")]).length, 1, edge);

  const found = (...edges) => cycles(folderGraph(edges.map((edge) => edge.split(" "))));
  assert.deepEqual(found("lib/f/x/a.ts lib/f/y/a.ts", "lib/f/y/b.ts lib/f/x/b.ts"), [
    "lib/f/x > lib/f/y > lib/f/x",
  ]);
  assert.deepEqual(found("ui/a.ts ui/x/a.ts", "ui/x/b.ts ui/a.ts"), ["ui/a.ts > ui/x > ui/a.ts"]);
});
