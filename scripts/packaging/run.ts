import { dirname } from "node:path";

/** The checkout. */
export const ROOT = dirname(dirname(import.meta.dirname!));

/** Runs a tool and returns what it printed. A failure carries the tool's own words. */
export async function run(
  program: string,
  args: string[],
  options: Pick<Deno.CommandOptions, "cwd" | "env" | "clearEnv"> = {},
): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options })
    .output();
  const [output, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`${program} ${args[0]} failed.\n${errors || output}`.trimEnd());
  return output;
}
