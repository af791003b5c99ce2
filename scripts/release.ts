/** Makes a release: `scripts/release --help`. */
import { dirname } from "node:path";
import { executable } from "../lib/os/install/layout.ts";
import { VERSION } from "../lib/base/version.ts";
import { archiveName, checksums, pack, type Variant } from "./packaging/archives.ts";
import { bundleAll } from "./packaging/bundle.ts";
import { writeBundledInstall } from "./packaging/bundled_install.ts";
import { writeCompiledInstall } from "./packaging/compile.ts";
import { scratchFolder, write } from "./packaging/files.ts";
import { homebrewFiles } from "./packaging/homebrew.ts";
import { APP, APP_ROOT, moveIntoApp } from "./packaging/mac_app.ts";
import { writeReleaseFiles } from "./packaging/release_files.ts";
import {
  HELP,
  parseOptions,
  type ReleaseOptions,
  UsageError,
} from "./packaging/release_options.ts";
import { run } from "./packaging/run.ts";
import { AD_HOC, notarize, sign } from "./packaging/sign.ts";
import { HOST, type Target } from "./packaging/targets.ts";

/** The top folder of every archive that does not hold Pond.app. */
const FOLDER = "pond";

async function writeArchives(options: ReleaseOptions): Promise<void> {
  const { repository, out, targets } = options;
  using scratch = scratchFolder();
  const bundles = `${scratch.path}/bundles`;
  const working = `${scratch.path}/${FOLDER}`;
  console.error("Building Pond");
  await bundleAll(bundles);
  await writeBundledInstall(working, bundles);
  if (options.bundled) {
    await writeReleaseFiles(working, { repository, working });
    await pack(working, `${out}/${archiveName(HOST, "bundled")}`);
  }
  for (const target of targets) {
    console.error(`Compiling for ${target.name}`);
    using stage = scratchFolder();
    const root = `${stage.path}/${FOLDER}`;
    await writeCompiledInstall(root, { bundles, target });
    await writeReleaseFiles(root, { repository, working });
    if (target.os === "darwin") await archiveApp(root, target, options);
    else {
      await checkStarts(root, target);
      await pack(root, `${out}/${archiveName(target)}`);
    }
  }
}

async function archiveApp(
  root: string,
  target: Target,
  { out, identity = AD_HOC, notaryProfile }: ReleaseOptions,
): Promise<void> {
  const app = `${dirname(root)}/${APP}`;
  moveIntoApp(root, app, target);
  if (HOST.os === "darwin") await sign(app, identity);
  await checkStarts(`${app}/${APP_ROOT}`, target);
  if (notaryProfile) await notarize(app, notaryProfile);
  const lack: Variant = identity === AD_HOC ? "unsigned" : "unnotarized";
  await pack(app, `${out}/${archiveName(target, notaryProfile ? undefined : lack)}`);
}

async function checkStarts(root: string, target: Target): Promise<void> {
  if (target !== HOST) return;
  const said = await run(executable(root, "pond"), ["--version"]);
  if (said !== `pond ${VERSION}\n`) throw new Error(`The compiled pond --version says: ${said}`);
}

/** Lists every archive of this version in the folder, whichever run made it. */
function writeIndex({ out, repository }: ReleaseOptions): void {
  const sums = checksums(out);
  if (sums.size === 0) throw new Error(`${out} holds no archive of Pond ${VERSION}.`);
  write(`${out}/SHA256SUMS`, [...sums].map(([name, sum]) => `${sum}  ${name}\n`).join(""));
  const tap = homebrewFiles(sums, repository);
  for (const [path, text] of tap) write(`${out}/${path}`, text);
  for (const path of [...sums.keys(), "SHA256SUMS", ...tap.keys()]) console.log(`${out}/${path}`);
}

try {
  const options = parseOptions(Deno.args, Deno.env.toObject());
  if (options === "help") console.log(HELP);
  else {
    Deno.mkdirSync(options.out, { recursive: true });
    if (options.bundled || options.targets.length > 0) await writeArchives(options);
    writeIndex(options);
  }
} catch (error) {
  const isUsage = error instanceof UsageError;
  console.error(`${(error as Error).message}${isUsage ? "\nSee scripts/release --help." : ""}`);
  Deno.exit(isUsage ? 2 : 1);
}
