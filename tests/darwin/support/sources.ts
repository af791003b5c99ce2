/** The macOS code, as text. */
import { globSync } from "node:fs";
import { ROOT } from "../../support/install.ts";

const read = (path) => Deno.readTextFileSync(`${ROOT}/${path}`);

/** By path: every module that calls native code on macOS. */
export const SOURCES = new Map([
  ...globSync("{lib/os,helper}/desktop/darwin/*.ts", { cwd: ROOT }),
  ...globSync("lib/**/*.ts", { cwd: ROOT }).filter((path) =>
    !/darwin\/|linux|proc_files|_test/.test(path) && read(path).includes("Deno.dlopen(")
  ),
].map((path) => [path, read(path)]));

/** The whole numbers in a module's top-level constants, as on macOS, by paths like "INFO.size". */
export function numbersIn(source) {
  const scope = { Deno: { build: { os: "darwin" } }, system: { name: "darwin" } };
  const numbers = new Map();
  const collect = (name, value) => {
    if (Number.isInteger(value) || typeof value === "bigint") numbers.set(name, BigInt(value));
    if (typeof value !== "object") return;
    for (const [key, inner] of Object.entries(value ?? {})) collect(`${name}.${key}`, inner);
  };
  for (
    const [, name, code] of source.matchAll(/^(?:export )?const ([A-Zk]\w+)[^=\n]*= ([^;]+);$/gm)
  ) {
    // Only literals and arithmetic are evaluated.
    if (/\w\(|=>|\bas const\b|constants\./.test(code)) continue;
    scope[name] = new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
    collect(name, scope[name]);
  }
  return numbers;
}
