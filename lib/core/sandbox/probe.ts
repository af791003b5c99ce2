/** Finds a back end that works, by running it. Being installed is not enough. */
import { inScratch } from "../git/scratch.ts";
import { type BackEndName, sandboxSystem } from "../../os/platform/sandbox.ts";
import type { Environment } from "../../os/platform/system.ts";
import { run } from "../../os/process/run.ts";
import { versionOf } from "../../os/process/version_of.ts";
import { isOlder } from "../../base/text/version.ts";
import { OLDEST_NONO, sandboxAdvice } from "./advice.ts";
import { type BackEnd, writeEnter } from "./enter.ts";
import { realPath } from "../../base/paths.ts";
import { makePolicy } from "./policy.ts";
import { pathFolders } from "./toolchains.ts";

const PROGRAMS: Record<BackEndName, string> = { bubblewrap: "bwrap", nono: "nono" };
const USUAL_FOLDERS = ["/usr/local/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin"];
const PROBE_TIMEOUT_MS = 15_000;
const MAX_PROBE_BYTES = 4096;

const TRIAL = `
cat open
cat "$1"
echo changed >open && echo wrote-project
echo made >"$POND_SKILL_WORKSPACE/made" && cat "$POND_SKILL_WORKSPACE/made"`;

interface Probe {
  /** The first that works, in the system's order of preference. */
  backEnd: BackEnd | null;
  /** Why each one before it was passed over. */
  passedOver: { name: BackEndName; why: "not-installed" | "does-not-work" }[];
  /** What to do, if none works. */
  advice?: string;
}

export function findBackEnd(name: BackEndName, login: Environment): BackEnd | null {
  const program = ["/usr/bin", ...pathFolders(login), ...USUAL_FOLDERS, `${login.HOME}/.cargo/bin`]
    .map((folder) => realPath(`${folder}/${PROGRAMS[name]}`)).find(Boolean);
  return program ? { name, program } : null;
}

/** `scratch` is a folder in which the trial may make files for a moment. */
export async function probeSandbox(login: Environment, scratch: string): Promise<Probe> {
  const passedOver: Probe["passedOver"] = [];
  await Deno.mkdir(scratch, { recursive: true, mode: 0o700 });
  for (const name of sandboxSystem.backEnds) {
    const backEnd = findBackEnd(name, login);
    if (backEnd && await confines(backEnd, scratch)) {
      return { backEnd, passedOver };
    }
    passedOver.push({ name, why: backEnd ? "does-not-work" : "not-installed" });
  }
  const hasBubblewrap = findBackEnd("bubblewrap", login) !== null;
  return { backEnd: null, passedOver, advice: await sandboxAdvice({ hasBubblewrap }) };
}

export async function confines(backEnd: BackEnd, scratch: string): Promise<boolean> {
  if (backEnd.name === "nono" && !await isRecentNono(backEnd.program)) return false;
  return inScratch(scratch, (folder) => trial(backEnd, folder));
}

/** An older one leaves DNS open on macOS whatever the profile says, which no local trial shows. */
async function isRecentNono(program: string): Promise<boolean> {
  const env = { NONO_NO_UPDATE_CHECK: "1" };
  const version = await versionOf(program, { env, timeoutMs: PROBE_TIMEOUT_MS });
  return version !== null && !isOlder(version, OLDEST_NONO);
}

async function trial(backEnd: BackEnd, folder: string): Promise<boolean> {
  const [home, project, bundle, workspace, temp, control] = [..."hpbwtc"].map((name) => {
    Deno.mkdirSync(`${folder}/${name}`);
    return Deno.realPathSync(`${folder}/${name}`);
  });
  Deno.writeTextFileSync(`${project}/open`, "open\n");
  Deno.writeTextFileSync(`${home}/shut`, "shut\n");
  const places = { home, project, bundle, workspace, temp, pondHome: control, worktrees: control };
  const policy = makePolicy({ ...places, gitFolder: null, login: {}, alsoRead: [] });
  const { end, stdout } = await run(writeEnter(backEnd, policy, control), {
    args: ["", "/bin/sh", "-c", TRIAL, "sh", `${home}/shut`],
    cwd: project,
    env: {},
    timeoutMs: PROBE_TIMEOUT_MS,
    maxBytes: MAX_PROBE_BYTES,
  });
  return end === 0 && stdout.toString() === "open\nmade\n";
}
