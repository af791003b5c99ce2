/**
 * Gives a `node:` module where it is used. An import would load it before the program's first line,
 * and those that the window needs take about as long as its toolkit, which can load meanwhile.
 */
export const builtin: NodeJS.Process["getBuiltinModule"] = (id: string) =>
  globalThis.process.getBuiltinModule(id);
