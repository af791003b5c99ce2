/** Loads a module of `tests/`. By address, since it has no types to check. */
export const support = (path: string) =>
  import(new URL(`../../tests/${path}`, import.meta.url).href);
