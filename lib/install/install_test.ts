import assert from "node:assert/strict";
import { Install } from "./install.ts";

Deno.test({
  name: "an install notices when Homebrew links another version and keeps the old one",
  // A watch lasts as long as its process.
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const prefix = Deno.realPathSync(Deno.makeTempDirSync());
  for (const version of ["1", "2"]) {
    const library = `${prefix}/Cellar/pond/${version}/libexec/lib/pond`;
    Deno.mkdirSync(library, { recursive: true });
    Deno.writeTextFileSync(`${library}/build-id`, version);
  }
  Deno.mkdirSync(`${prefix}/opt`);
  Deno.symlinkSync("../Cellar/pond/1", `${prefix}/opt/pond`);
  const install = new Install(`${prefix}/opt/pond/libexec`);
  const noticed = Promise.withResolvers();
  install.watch(() => noticed.resolve());
  assert.equal(install.isOutdated, false);

  Deno.removeSync(`${prefix}/opt/pond`);
  Deno.symlinkSync("../Cellar/pond/2", `${prefix}/opt/pond`);
  await noticed.promise;
  assert.equal(install.isOutdated, true);
  Deno.removeSync(prefix, { recursive: true });
});
