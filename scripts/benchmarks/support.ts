/** Loads a module of `tests/`. By address, since it has no types to check. */
export const support = (path: string) =>
  import(new URL(`../../tests/${path}`, import.meta.url).href);

/** The install under measurement. */
export const DIST: string = Deno.env.get("POND_TEST_INSTALL") ??
  Deno.realPathSync(`${import.meta.dirname}/../../dist`);
