/**
 * Gives a `node:` module where it is used. An import would load it before the program's first line,
 * even if it is never used, and would keep the window from loading its toolkit meanwhile.
 */
export const builtin: NodeJS.Process["getBuiltinModule"] = (id: string) =>
  globalThis.process.getBuiltinModule(id);
