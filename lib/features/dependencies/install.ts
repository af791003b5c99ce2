/** The first half of an `npm ci` or `npm install` in a setup command: unpacking, without scripts. */
import { discard } from "../../base/files.ts";
import type { Environment } from "../../os/platform/system.ts";
import { withoutVariables } from "../../os/process/environment.ts";
import { print } from "../../os/process/own.ts";
import { type Offer, placesOf, type Report } from "./api.ts";
import { claim, keep, moved } from "./copies.ts";
import { planInstall } from "./npm_plan.ts";
import { leaveOutScripts, listIn } from "./npm_scripts.ts";
import { askSettings } from "./npm_settings.ts";
import { NEXT, NODE_OPTIONS_VARIABLE, OFFER_VARIABLE } from "./shim.ts";

/** Before version 11, npm runs a workspace's `prepare` script even with `--ignore-scripts`. */
const NO_SCRIPTS = ["--ignore-scripts", "--script-shell=/usr/bin/true"];
const MAX_WARNINGS_LENGTH = 64 * 1024;

function say(text: string): void {
  print(Deno.stderr, `Pond: ${text}`);
}

function asWritten(why: string): number {
  say(`No packages are reused, since ${why}.`);
  return NEXT.asWritten;
}

/** Resolves with what the shim does next. Unless that is to run npm as written, the half is done. */
export async function install(
  [verb, ...options]: string[],
  { offer, reports, env: given }: { offer: Offer; reports: string; env: Environment },
): Promise<number> {
  const folder = Deno.cwd();
  const modules = `${folder}/node_modules`;
  const env = {
    ...withoutVariables(given, [OFFER_VARIABLE, NODE_OPTIONS_VARIABLE]),
    NODE_OPTIONS: given[NODE_OPTIONS_VARIABLE] ?? "",
  };
  const plan = await planInstall(folder, options);
  if (typeof plan === "string") return asWritten(plan);
  if (Deno.statSync(folder).dev !== Deno.statSync(offer.store).dev) {
    return asWritten("this folder is on another disk than Pond's copies");
  }
  const report = (what: Report) =>
    Deno.writeTextFile(`${reports}/${crypto.randomUUID()}`, JSON.stringify(what)).catch(() => {});
  const secondHalf = (isWhole: boolean) => {
    const isClean = verb === "ci" || verb === "clean-install";
    if (isClean && isWhole && !plan.hasMore) return NEXT.nothing;
    say("npm now does the rest of the install, with any scripts that it would run.");
    return isClean ? NEXT.installRest : NEXT.asWritten;
  };

  // Settings seldom differ, so the likely copy is checked while npm tells them.
  const asking = askSettings(folder, options, env);
  const likely = offer.sets.findLast(({ key }) => key.startsWith(plan.keyStart));
  const early = likely && await claim(offer, likely);
  const settings = await asking;
  const key = plan.keyStart + (settings?.keyEnd ?? "");
  const set = offer.sets.find((set) => set.key === key);
  if (early && set !== likely) await moved(early, placesOf(offer.store, likely.name).ready);
  if (!settings) return asWritten("npm's settings ask for another kind of install");

  const copy = set === likely ? early : set && await claim(offer, set);
  if (set && copy && await moved(copy, modules)) {
    for (const path of [modules, listIn(folder)]) await Deno.utime(path, new Date(), new Date());
    await report({ did: "reused", set });
    say("Reused the packages that an earlier setup unpacked from the same lock file.");
    return secondHalf(set.isWhole);
  }
  if (set) {
    await report({ did: "lost", set });
    say("The copy of an earlier setup's packages had changed or gone, so it is not used.");
  }
  if (offer.room === 0) return asWritten("Pond has no copy for this lock file and these settings");

  say("npm first unpacks the packages without their scripts, so that later agents can reuse them.");
  const isWhole = await unpack(settings.npm, { folder, inner: plan.inner, options, env }).catch(
    () => null,
  );
  if (isWhole === null) {
    await discard(modules);
    say("That did not give packages that can be reused, so npm runs as you wrote it.");
    return NEXT.asWritten;
  }
  const kept = await keep(offer, modules, { key, isWhole });
  if (kept) await report({ did: "kept", set: kept });
  else say("No copy is kept, since the packages are too large or could not be copied.");
  return secondHalf(isWhole);
}

/** Resolves as `leaveOutScripts` does. */
async function unpack(
  npm: string,
  { folder, inner, options, env }: {
    folder: string;
    inner: string[];
    options: string[];
    env: Environment;
  },
): Promise<boolean | null> {
  const args = ["ci", ...options, ...NO_SCRIPTS, "--no-audit", "--no-fund"];
  const child = new Deno.Command(npm, { args, env, clearEnv: true, stderr: "piped" }).spawn();
  let warnings = "";
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    warnings = (warnings + text).slice(-MAX_WARNINGS_LENGTH);
  }
  const { success } = await child.status;
  // An error is about a command that nobody wrote. The real one follows, and gives its own.
  if (success && warnings) print(Deno.stderr, warnings.trimEnd());
  for (const path of inner) await discard(path);
  return success ? leaveOutScripts(folder) : null;
}
