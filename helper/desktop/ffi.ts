/** Declares a C function as a header does: its result, then its parameters. */
export function call<
  const Parameters extends Deno.NativeType[],
  const Result extends Deno.NativeResultType,
>(result: Result, ...parameters: Parameters): { parameters: Parameters; result: Result } {
  return { parameters, result };
}
