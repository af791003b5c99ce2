import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Install } from "./install.ts";

Deno.test({
  name: "an install notices when Homebrew links another version and keeps the old one",
  // A watch lasts as long as its process.
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const prefix = Deno.realPathSync(Deno.makeTempDirSync());
  for (const version of ["1", "2"]) {
    const library = `${prefix}/Cellar/pond-linux/${version}/libexec/lib/pond`;
    Deno.mkdirSync(library, { recursive: true });
    Deno.writeTextFileSync(`${library}/build-id`, version);
  }
  Deno.mkdirSync(`${prefix}/opt`);
  Deno.symlinkSync("../Cellar/pond-linux/1", `${prefix}/opt/pond-linux`);
  const install = new Install(`${prefix}/opt/pond-linux/libexec`);
  const noticed = Promise.withResolvers();
  install.watch(() => noticed.resolve());
  assert.equal(install.isOutdated, false);

  Deno.removeSync(`${prefix}/opt/pond-linux`);
  Deno.symlinkSync("../Cellar/pond-linux/2", `${prefix}/opt/pond-linux`);
  await noticed.promise;
  assert.equal(install.isOutdated, true);
  Deno.removeSync(prefix, { recursive: true });
});

Deno.test({
  name: "an install's copy can be removed after the system has cleared it away",
  // An install holds its files for as long as its process lasts.
  sanitizeResources: false,
}, () => {
  const root = Deno.makeTempDirSync();
  Deno.mkdirSync(`${root}/bin`);
  Deno.writeTextFileSync(`${root}/bin/pond-ptyd`, "code");
  const install = new Install(root);
  Deno.removeSync(root, { recursive: true });

  const first = install.bin;
  assert.equal(Deno.readTextFileSync(`${first}/pond-ptyd`), "code");
  install.removeCopy();
  assert.throws(() => Deno.statSync(first), Deno.errors.NotFound);

  Deno.removeSync(dirname(install.bin), { recursive: true });
  install.removeCopy();
});
