/** scripts/release: its options, and what it writes from the archives in a folder. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { VERSION } from "../../lib/base/version.ts";
import { scratchFolder, write } from "../../scripts/packaging/files.ts";
import { parseOptions } from "../../scripts/packaging/release_options.ts";
import { ROOT } from "../support/world.ts";
import { finish } from "./support.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

Deno.test("the cask and the formula name only whole pairs of release archives", async () => {
  using out = scratchFolder();
  const add = (...names) =>
    names.forEach((name) => write(`${out.path}/pond-${VERSION}-${name}.tar.gz`, name));
  const collect = () =>
    finish(`${ROOT}/scripts/release`, ["--collect", "--out", out.path], {
      env: { GITHUB_REPOSITORY: "example/pond" },
    });
  const read = (path) => Deno.readTextFileSync(`${out.path}/${path}`);

  const empty = await collect();
  assert.deepEqual([empty.code, empty.output.includes("holds no archive")], [1, true]);

  add("linux-arm64", "linux-x64", "darwin-arm64", "darwin-x64-unsigned");
  assert.equal((await collect()).code, 0);
  assert.ok(!existsSync(`${out.path}/Casks`));
  for (const name of ["linux-arm64", "linux-x64"]) {
    const url = `https://github.com/example/pond/releases/download/v${VERSION}/pond-${VERSION}`;
    assert.ok(
      read("Formula/pond-linux.rb").includes(
        `${url}-${name}.tar.gz"\n    sha256 "${sha256(name)}"`,
      ),
    );
  }

  add("darwin-x64");
  assert.equal((await collect()).code, 0);
  assert.match(
    read("Casks/pond.rb"),
    new RegExp(
      `arm: +"${sha256("darwin-arm64")}",\\s+intel: "${sha256("darwin-x64")}".*brew install nono`,
      "s",
    ),
  );
  assert.equal(read("SHA256SUMS").trimEnd().split("\n").length, 5);
});

Deno.test("a release is for all four targets unless it is told otherwise", () => {
  const targets = (...args) => parseOptions([...args, "a/b"], {}).targets.map(({ name }) => name);
  assert.deepEqual(targets(), ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"]);
  assert.deepEqual(targets("--target", "linux-x64"), ["linux-x64"]);
  assert.deepEqual(targets("--bundled"), []);
});

Deno.test("bad options are named", () => {
  for (
    const [line, says] of [
      ["--bundled", /OWNER\/NAME/],
      ['a/b"#{x}', /OWNER\/NAME/],
      ["a/..", /OWNER\/NAME/],
      ["a/b c/d", /OWNER\/NAME/],
      ["a/b --target windows", /no target windows/],
      ["a/b --bundled --target linux-x64", /--target and --bundled exclude/],
      ["a/b --notary-profile p", /needs --identity/],
      ["a/b --identity=", /cannot be empty/],
      ["a/b --identity i --target linux-x64", /needs a Mac and a darwin target/],
      ["a/b --fast", /--fast/],
    ]
  ) assert.throws(() => parseOptions(line.split(" "), {}), says, line);
});
