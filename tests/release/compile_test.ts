/**
 * The compile step, and what is assembled from it. Deno adds the code to a small binary of the
 * target's format in place of its runtime, so the results can be read but not run.
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { globSync } from "node:fs";
import { Install } from "../../lib/os/install/install.ts";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { rootOfCompiled } from "../../lib/os/install/root.ts";
import { denoFlags } from "../../lib/os/install/runtime.ts";
import { VERSION } from "../../lib/base/version.ts";
import { bundleAll, EXECUTABLES } from "../../scripts/packaging/bundle.ts";
import { writeCompiledInstall } from "../../scripts/packaging/compile.ts";
import { scratchFolder, write } from "../../scripts/packaging/files.ts";
import { APP_ROOT, moveIntoApp, writeScriptHelperApp } from "../../scripts/packaging/mac_app.ts";
import { run } from "../../scripts/packaging/run.ts";
import { AD_HOC, signatures } from "../../scripts/packaging/sign.ts";
import { TARGETS } from "../../scripts/packaging/targets.ts";
import { ROOT } from "../support/world.ts";

const [MAC, LINUX] = ["darwin-arm64", "linux-x64"].map((wanted) =>
  TARGETS.find(({ name }) => name === wanted)
);
/** The start of a Mach-O file for arm64. */
const MACH_O = "cffaedfe0c000001";
const HELPER = "Contents/Helpers/Pond Computer.app";

/** A package that only that executable may hold. */
const OWN_PACKAGES = {
  "pond": "puppeteer-core",
  "pond-ptyd": "headless",
  "pond-relay": "postgres",
};

function compile(root, bundles, target) {
  const standIn = target.os === "darwin" ? "spawn-helper" : "pty.node";
  const runtime = `${ROOT}/node_modules/node-pty/prebuilds/${target.name}/${standIn}`;
  return writeCompiledInstall(root, { bundles, target, runtime });
}

/** Deno writes its settings and the list of files as JSON, each after its length. */
function readCompiled(path) {
  const bytes = Buffer.from(Deno.readFileSync(path));
  const json = (start) => {
    const at = bytes.indexOf(start);
    return JSON.parse(bytes.toString("utf8", at, at + Number(bytes.readBigUInt64LE(at - 8))));
  };
  const files = json('[{"File":').map(({ File }) => File.n);
  return { settings: json('{"argv":'), files, bytes };
}

function assertCompiled(root, bundles) {
  for (const name of EXECUTABLES) {
    const { settings, files, bytes } = readCompiled(`${root}/bin/${name}`);
    const { prompt, allow_import: _, ...permissions } = settings.permissions;
    const flags = Object.entries(permissions).filter(([, list]) => list !== null)
      .map(([key, list]) => `--${key.replace("_", "-")}${list.length ? `=${list}` : ""}`);
    assert.deepEqual(flags.sort(), [...PERMISSIONS[name]].sort(), name);
    assert.deepEqual([prompt, settings.code_cache_key, settings.node_modules], [false, null, null]);
    const v8 = denoFlags(name).find((flag) => flag.startsWith("--v8-flags="))?.slice(11);
    assert.ok(settings.v8_flags.join().endsWith(v8 ?? ""), name);
    assert.match(settings.preload_modules.join(" "), /^data:\S+ guard\.js$/);
    assert.equal(settings.entrypoint_key, "main.js");

    const own = globSync("*", { cwd: `${bundles}/${name}` }).filter((file) =>
      file !== `${name}.js`
    );
    assert.deepEqual(files.sort(), [...own, "guard.js", "main.js"].sort(), name);
    for (const [owner, held] of Object.entries(OWN_PACKAGES)) {
      assert.equal(bytes.includes(`${held}@`), owner === name, `${held} in ${name}`);
    }
    assert.ok(!bytes.includes(`${ROOT}/`), name);
  }
}

/** Through Python's parser, which takes only a well-formed property list. */
async function parsePlist(text) {
  const code = "import json,plistlib,sys; print(json.dumps(plistlib.loads(sys.argv[1].encode())))";
  return JSON.parse(await run("/usr/bin/python3", ["-c", code, text]));
}

async function infoOf(app) {
  const info = await parsePlist(Deno.readTextFileSync(`${app}/Contents/Info.plist`));
  const program = Deno.lstatSync(`${app}/Contents/MacOS/${info.CFBundleExecutable}`);
  assert.ok(program.isFile && program.mode & 0o100);
  const icon = Buffer.from(Deno.readFileSync(`${app}/Contents/Resources/${info.CFBundleIconFile}`));
  assert.deepEqual([icon.toString("latin1", 0, 4), icon.readUInt32BE(4)], ["icns", icon.length]);
  assert.deepEqual([info.CFBundlePackageType, info.CFBundleVersion], ["APPL", VERSION]);
  return info;
}

const filesBelow = (folder) =>
  run("find", [".", "-type", "f"], { cwd: folder })
    .then((lines) => lines.trimEnd().split("\n").map((line) => line.slice(2)).sort());

Deno.test({ name: "compiling", sanitizeOps: false, sanitizeResources: false }, async (t) => {
  using scratch = scratchFolder();
  const [bundles, linux, mac, app] = ["bundles", "linux", "mac", "Pond.app"]
    .map((name) => `${scratch.path}/${name}`);
  const root = `${app}/${APP_ROOT}`;
  await bundleAll(bundles);
  await Promise.all([compile(linux, bundles, LINUX), compile(mac, bundles, MAC)]);
  moveIntoApp(mac, app, MAC);

  await t.step("each executable holds its row of the table and only its own code", () => {
    assertCompiled(linux, bundles);
    assertCompiled(root, bundles);
  });

  await t.step("Linux gets addons, an icon and desktop entries, and no loose script", async () => {
    assert.deepEqual((await filesBelow(linux)).filter((path) => !path.startsWith("bin/")), [
      "lib/pond/LICENSE",
      "lib/pond/build-id",
      "lib/pond/keyring.node",
      "lib/pond/pty.node",
      "lib/pond/webview.node",
      "share/applications/pond-link.desktop",
      "share/applications/pond.desktop",
      "share/icons/hicolor/256x256/apps/pond.png",
    ]);
    const entry = Deno.readTextFileSync(`${linux}/share/applications/pond-link.desktop`);
    assert.match(entry, /^Exec=pond open --in-window %u$.*^MimeType=x-scheme-handler\/pond;$/ms);
  });

  await t.step(
    "Pond.app takes pond:// links, and only Pond Computer asks for the screen",
    async () => {
      const [pond, computer] = await Promise.all([app, `${app}/${HELPER}`].map(infoOf));
      const asks = (info) =>
        Object.keys(info).filter((key) => /Accessibility|ScreenCapture/.test(key));
      assert.deepEqual(
        [pond.CFBundleExecutable, pond.CFBundleURLTypes[0].CFBundleURLSchemes, pond.LSUIElement],
        ["pond-app", ["pond"], undefined],
      );
      assert.deepEqual([computer.CFBundleURLTypes, computer.LSUIElement], [undefined, true]);
      assert.deepEqual([asks(pond).length, asks(computer).length], [0, 2]);
      const identifiers = new Map(signatures(AD_HOC).map((one) => [one.path, one.identifier]));
      assert.equal(pond.CFBundleIdentifier, identifiers.get(""));
      assert.equal(computer.CFBundleIdentifier, identifiers.get(HELPER));
      assert.equal(new Set(identifiers.values()).size, identifiers.size);
    },
  );

  await t.step(
    "all code in Pond.app is signed, inside out, and cannot load a stranger's",
    async () => {
      const code = (await filesBelow(app)).filter((path) =>
        Deno.readFileSync(`${app}/${path}`).subarray(0, 8).toHex() === MACH_O
      );
      const plan = signatures("Developer ID Application");
      const programs = {
        "": "Contents/MacOS/pond-app",
        [HELPER]: `${HELPER}/Contents/MacOS/pond-computer`,
      };
      assert.deepEqual(plan.map(({ path }) => programs[path] ?? path).sort(), code);
      assert.equal(plan.at(-1).path, "");
      for (const { path, entitlements } of plan) {
        const names = Object.keys(entitlements ? await parsePlist(entitlements) : {});
        assert.deepEqual(
          names.filter((name) => name.includes(".cs.")),
          path.includes("Frameworks") ? [] : [
            "com.apple.security.cs.allow-jit",
            "com.apple.security.cs.allow-unsigned-executable-memory",
          ],
        );
        const answersForTerminals = ["", "Contents/MacOS/pond-ptyd"].includes(path);
        assert.equal(names.includes("com.apple.security.device.audio-input"), answersForTerminals);
      }
    },
  );

  await t.step("each executable in Pond.app finds the root, and the helper beside it", () => {
    for (const name of EXECUTABLES) {
      assert.equal(rootOfCompiled(Deno.realPathSync(`${root}/bin/${name}`)), root);
    }
    assert.equal(Deno.realPathSync(`${root}/Pond Computer.app`), `${app}/${HELPER}`);
  });

  await t.step("a daemon notices that Pond.app is gone, and can put its files back", async () => {
    const install = new Install(root);
    const noticed = Promise.withResolvers();
    install.watch(noticed.resolve);
    Deno.renameSync(app, `${scratch.path}/gone`);
    await noticed.promise;
    Deno.removeSync(`${scratch.path}/gone`, { recursive: true });
    const copy = await filesBelow(`${install.bin}/..`);
    install.removeCopy();
    for (
      const path of [
        ...EXECUTABLES.map((name) => `bin/${name}`),
        "lib/pond/pty.node",
        "lib/pond/spawn-helper",
        "Pond Computer.app/Contents/Info.plist",
        "Pond Computer.app/Contents/MacOS/pond-computer",
      ]
    ) assert.ok(copy.includes(path), path);
  });
});

Deno.test("a bundled install's Pond Computer.app runs that install's pond-computer", async () => {
  using scratch = scratchFolder();
  const app = `${scratch.path}/my pond/Pond Computer.app`;
  write(`${scratch.path}/my pond/bin/pond-computer`, '#!/bin/sh\necho "ran $1"\n', 0o755);
  writeScriptHelperApp(app, MAC);
  const { CFBundleExecutable } = await infoOf(app);
  assert.equal(await run(`${app}/Contents/MacOS/${CFBundleExecutable}`, ["it"]), "ran it\n");
});
