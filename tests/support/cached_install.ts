/**
 * Pond's launchers keep no compiled code on disk, so every start compiles it anew, which is half of
 * a start's work. Most tests therefore run a twin of the build whose launchers name a cache folder.
 * It has the build's very files but for that one word.
 */
import { existsSync, globSync } from "node:fs";
import { dirname } from "node:path";
import { BUILD_ID } from "../../lib/os/install/layout.ts";
import { BUNDLED, INSTALL, ROOT } from "./install.ts";

const TWINS = `${ROOT}/.tools/test-installs`;

function twinOfBuild(): string {
  const name = Deno.readTextFileSync(`${BUNDLED}/${BUILD_ID}`).slice(0, 12);
  const folder = `${TWINS}/${name}`;
  Deno.mkdirSync(TWINS, { recursive: true });
  // Test files start side by side.
  using lock = Deno.openSync(`${TWINS}.lock`, { create: true, write: true });
  lock.lockSync(true);
  if (!existsSync(folder)) {
    Deno.removeSync(TWINS, { recursive: true });
    link(`${folder}.new/install`, `${folder}/cache`);
    Deno.renameSync(`${folder}.new`, folder);
  }
  // Not left to the close, since a child that another test has just forked shares the lock.
  lock.unlockSync();
  return `${folder}/install`;
}

function link(twin: string, cache: string): void {
  const word = `DENO_DIR='${cache.replaceAll("'", `'\\''`)}'`;
  for (const path of globSync("**", { cwd: BUNDLED })) {
    const [from, to] = [`${BUNDLED}/${path}`, `${twin}/${path}`];
    if (!Deno.statSync(from).isFile) continue;
    Deno.mkdirSync(dirname(to), { recursive: true });
    if (path.startsWith("bin/")) {
      const launcher = Deno.readTextFileSync(from).replace("DENO_DIR=/dev/null", () => word);
      Deno.writeTextFileSync(to, launcher, { mode: 0o755 });
    } else Deno.linkSync(from, to);
  }
}

/** An install that `POND_TEST_INSTALL` names is tested as it is. */
export const CACHED_INSTALL: string = Deno.env.has("POND_TEST_INSTALL") || !existsSync(BUNDLED)
  ? INSTALL
  : twinOfBuild();
