/** Commands that a repository's files suggest. They are only ever shown to the owner. */
import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { Command } from "../../base/text/checked.ts";
import type { ProjectCommands } from "../settings/settings.ts";

/** A command found in the repository. Outside text, which runs only once the owner has set it. */
export interface Suggestion {
  kind: keyof ProjectCommands;
  command: string;
  /** The file that it comes from. */
  source: string;
}

const MAX_FILE_BYTES = 1024 * 1024;
const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};

const Steps = z.union([z.string(), z.array(z.string()).transform((steps) => steps.join(" && "))])
  .pipe(Command).optional().catch(undefined);
const Pair = z.object({ setup: Steps, run: Steps });
/** Conductor has one run script, or several by name. */
const Runs = z.record(z.string(), z.object({ command: Steps, default: z.unknown().optional() }))
  .transform((runs) => Object.values(runs))
  .transform((runs) => (runs.find((run) => run.default === true) ?? runs[0])?.command);
const Conductor = z.object({
  scripts: z.object({ setup: Steps, run: z.union([Runs, Steps]).optional() }),
});
const Package = z.object({ scripts: z.record(z.string(), z.unknown()).catch({}) });

export async function suggestCommands(repo: string): Promise<Suggestion[]> {
  const stat = (path: string) => Deno.stat(`${repo}/${path}`).catch(() => null);
  async function read<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const info = await stat(path);
    if (!info?.isFile || info.size > MAX_FILE_BYTES) return undefined;
    try {
      const text = new TextDecoder().decode(await Deno.readFile(`${repo}/${path}`));
      return schema.parse(path.endsWith(".toml") ? parseToml(text) : JSON.parse(text));
    } catch {
      return undefined;
    }
  }

  async function fromPackage(): Promise<z.infer<typeof Pair> | undefined> {
    const scripts = (await read("package.json", Package))?.scripts;
    if (!scripts) return undefined;
    let manager = "npm";
    for (const [file, name] of Object.entries(LOCK_FILES)) if (await stat(file)) manager = name;
    const script = ["dev", "start"].find((name) => name in scripts);
    return { setup: `${manager} install`, run: script && `${manager} run ${script}` };
  }

  // It takes the place of conductor.json.
  const shared = await read(".conductor/settings.toml", Conductor);
  const found = {
    ".conductor/settings.local.toml": (await read(".conductor/settings.local.toml", Conductor))
      ?.scripts,
    ".conductor/settings.toml": shared?.scripts,
    "conductor.json": shared ? undefined : (await read("conductor.json", Conductor))?.scripts,
    ".superset/config.json": await read(".superset/config.json", Pair),
    "package.json": await fromPackage(),
  };
  return Object.entries(found).flatMap(([source, pair]) =>
    (["setup", "run"] as const).flatMap((kind) =>
      pair?.[kind] ? { kind, command: pair[kind], source } : []
    )
  );
}
