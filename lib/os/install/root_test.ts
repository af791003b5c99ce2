import assert from "node:assert/strict";
import { installRoot, rootOfCompiled } from "./root.ts";

Deno.test("a compiled executable finds its root in each layout", () => {
  const helper = "Pond Computer.app/Contents/MacOS/pond-computer";
  for (
    const [program, root] of [
      ["/opt/my pond/bin/pond", "/opt/my pond"],
      [`/tmp/copy/${helper}`, "/tmp/copy"],
      ["/Apps/Pond 2.app/Contents/MacOS/pond-app", "/Apps/Pond 2.app/Contents/Resources"],
      [`/Apps/Pond.app/Contents/Helpers/${helper}`, "/Apps/Pond.app/Contents/Resources"],
    ]
  ) assert.equal(rootOfCompiled(program), root);
  assert.throws(() => rootOfCompiled("/home/me/pond"), /moved out of Pond's install/);
});

Deno.test("only Homebrew's current version goes by the lasting path", () => {
  const prefix = Deno.makeTempDirSync();
  const keg = (version) => `${prefix}/Cellar/pond-linux/${version}/libexec`;
  for (const folder of [keg(1), keg(2), `${prefix}/opt`]) {
    Deno.mkdirSync(folder, { recursive: true });
  }
  Deno.symlinkSync("../Cellar/pond-linux/2", `${prefix}/opt/pond-linux`);
  assert.equal(installRoot({ dirname: `${keg(1)}/lib/pond` }), keg(1));
  assert.equal(installRoot({ dirname: `${keg(2)}/lib/pond` }), `${prefix}/opt/pond-linux/libexec`);
  Deno.removeSync(prefix, { recursive: true });
});
