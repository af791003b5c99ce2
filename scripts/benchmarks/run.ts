const COMMAND_TIMEOUT_MS = 60_000;

/** Runs a command to its end and returns its output. With `env`, that is all that it gets. */
export async function run(
  program: string,
  args: string[],
  env?: Record<string, string>,
): Promise<string> {
  const signal = AbortSignal.timeout(COMMAND_TIMEOUT_MS);
  const result = await new Deno.Command(program, { args, env, clearEnv: !!env, signal }).output();
  const decoder = new TextDecoder();
  if (result.success) return decoder.decode(result.stdout).trim();
  throw new Error(`${program} ${args.join(" ")} failed: ${decoder.decode(result.stderr)}`);
}
