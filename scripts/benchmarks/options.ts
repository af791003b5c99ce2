import arg from "arg";

/** Reads `[--runs N] [CASE...]`. With no case named it gives them all. */
export function chooseCases<Case>(
  cases: Record<string, Case>,
  defaultRuns: number,
): { runs: number; chosen: Case[] } {
  const { _: names, "--runs": runs = defaultRuns } = arg({ "--runs": Number }, {
    argv: Deno.args,
    permissive: true,
  });
  if (!Number.isInteger(runs) || runs < 1 || names.some((name) => !Object.hasOwn(cases, name))) {
    console.error(`This benchmark takes [--runs N] [${Object.keys(cases).join("|")}]...`);
    Deno.exit(2);
  }
  return { runs, chosen: (names.length ? names : Object.keys(cases)).map((name) => cases[name]) };
}
