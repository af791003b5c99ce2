/** What else decides what npm unpacks: its settings, and which npm and Node run. */
import { createHash } from "node:crypto";
import * as z from "zod";
import type { Environment } from "../../os/platform/system.ts";
import { findProgram } from "../../os/process/find_program.ts";
import { run } from "../../os/process/run.ts";
import { parsed } from "./npm_plan.ts";

const ASK_LIMITS = { timeoutMs: 60_000, maxBytes: 1024 * 1024 };
const ABOUT_NODE = "JSON.stringify([process.execPath, process.version, process.platform, " +
  "process.arch, process.umask(), process.env.NODE_ENV, process.env.NODE_OPTIONS])";

const PlainSettings = z.object({
  "npm-version": z.string(),
  "global": z.literal(false),
  "location": z.enum(["user", "project"]),
  "dry-run": z.literal(false),
  "package-lock": z.literal(true),
  "package-lock-only": z.literal(false),
  "install-strategy": z.enum(["hoisted", "nested", "shallow"]).optional(),
  "workspace": z.array(z.string()).max(0),
  "workspaces": z.null(),
});

/** Both programs have started when this returns. Null if the settings ask for no plain install. */
export async function askSettings(
  folder: string,
  options: string[],
  env: Environment,
): Promise<{ npm: string; keyEnd: string } | null> {
  const [npm, node] = ["npm", "node"].map((name) => findProgram(name, env));
  const ask = async (program: string | undefined, ...args: string[]) => {
    const ran = program && await run(program, { ...ASK_LIMITS, args, cwd: folder, env });
    return ran && ran.end === 0 ? ran.stdout.toString() : null;
  };
  const [settings, aboutNode] = await Promise.all([
    ask(npm, "config", "list", "--json", ...options),
    ask(node, "-p", ABOUT_NODE),
  ]);
  if (!npm || !aboutNode || !parsed(settings, PlainSettings)) return null;
  const all = JSON.stringify([npm, aboutNode, settings!.replaceAll(folder, ".")]);
  return { npm, keyEnd: createHash("sha256").update(all).digest("hex").slice(0, 32) };
}
