/** macOS binds an addon's symbols late, so one that Deno lacks would crash at its first use. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { ADDONS, copyAddons } from "../../scripts/packaging/addons.ts";
import { scratchFolder } from "../../scripts/packaging/files.ts";
import { TARGETS } from "../../scripts/packaging/targets.ts";
import { FACTS, factsTest } from "./support/facts.ts";

/** From mach-o/loader.h and mach-o/nlist.h. */
const [LC_SYMTAB, LC_LOAD_DYLIB, N_EXT, N_SECT, DYNAMIC_LOOKUP] = [2, 12, 1, 14, 0xfe];
const CPU_TYPES = { arm64: 0x0100000c, x64: 0x01000007 };

/** `imports` are those that it expects from the program that loads it. */
function readMachO(path) {
  const bytes = Buffer.from(Deno.readFileSync(path).buffer);
  const word = (at) => bytes.readUInt32LE(at);
  const text = (at) => bytes.toString("utf8", at, bytes.indexOf(0, at));
  const file = { cpu: word(4), libraries: [], imports: [], exports: [] };
  for (let at = 32, left = word(16); left > 0; left--, at += word(at + 4)) {
    if (word(at) === LC_LOAD_DYLIB) file.libraries.push(text(at + word(at + 8)));
    for (let index = 0; word(at) === LC_SYMTAB && index < word(at + 12); index++) {
      const entry = word(at + 8) + index * 16;
      const [type, library] = [bytes[entry + 4], bytes[entry + 7]];
      const name = () => text(word(at + 16) + word(entry));
      if (type === (N_EXT | N_SECT)) file.exports.push(name());
      if (type === N_EXT && [0, DYNAMIC_LOOKUP].includes(library)) file.imports.push(name());
    }
  }
  return file;
}

for (const target of TARGETS.filter(({ os }) => os === "darwin")) {
  factsTest(`${target.name}: Deno and macOS have all that each addon needs`, async () => {
    using scratch = scratchFolder();
    await copyAddons(target, scratch.path);
    const deno = readMachO(`${FACTS}/${target.name}/deno`);
    const addons = Object.keys(ADDONS).map((name) => readMachO(`${scratch.path}/${name}.node`));
    assert.ok(addons.some(({ imports }) => imports.includes("_napi_create_function")));
    for (const { cpu, libraries, imports, exports } of addons) {
      assert.equal(cpu, CPU_TYPES[target.arch]);
      assert.ok(exports.includes("_napi_register_module_v1"));
      assert.deepEqual(imports.filter((name) => !deno.exports.includes(name)), []);
      assert.deepEqual(libraries.filter((path) => !/^\/(usr\/lib|System)\//.test(path)), []);
    }
  });
}
