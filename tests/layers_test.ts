/** The rules on who may import whom, held against the graph that Deno resolves. */
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { run } from "../scripts/packaging/run.ts";
import { ROOT } from "./support/install.ts";

const PAGE = "ui/main.tsx";
/** The folders that each may import, beside itself. */
const MAY_IMPORT = {
  bins: ["helper", "lib", "relay"],
  helper: ["lib"],
  lib: [],
  relay: ["lib"],
  ui: ["lib"],
};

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

function cyclesIn(graph) {
  const cycles = [];
  const seen = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const { to } of graph.get(file) ?? []) visit(to, [...trail, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

function breachesIn(graph) {
  return [...graph].flatMap(([file, imports]) => {
    const allowed = [folderOf(file), ...MAY_IMPORT[folderOf(file)]];
    // A package or a built-in module has a scheme.
    return imports.filter(({ to }) => !to.includes(":") && !allowed.includes(folderOf(to)))
      .map(({ to }) => `${file} > ${to}`);
  });
}

function impureInPage(graph) {
  const loaded = new Set([PAGE]);
  for (const file of loaded) {
    for (const { to, isType } of graph.get(file) ?? []) if (!isType) loaded.add(to);
  }
  const usesDeno = (file) => /\bDeno\./.test(Deno.readTextFileSync(join(ROOT, file)));
  return [...loaded].filter((name) => graph.has(name) ? usesDeno(name) : name.startsWith("node:"));
}

Deno.test("imports keep to the layers", async (t) => {
  const graph = await readGraph();
  assert.ok(graph.has(PAGE) && graph.has("bins/pond.ts"));

  await t.step("none forms a cycle, even of types", () => assert.deepEqual(cyclesIn(graph), []));
  await t.step("none crosses to another program", () => assert.deepEqual(breachesIn(graph), []));
  await t.step("the page runs only pure code", () => assert.deepEqual(impureInPage(graph), []));
});
