/** The macOS code runs against a stand-in, and what it calls is held to Apple's definitions. */
import assert from "node:assert/strict";
import { scratchFolder } from "../../scripts/packaging/files.ts";
import { run } from "../../scripts/packaging/run.ts";
import { ROOT } from "../support/install.ts";
import { readCrates } from "./support/crates.ts";
import { factsTest, shapeOf } from "./support/facts.ts";
import { evaluate, signatures, systemSymbols } from "./support/headers.ts";
import { MEANINGS, OWN, UNPUBLISHED } from "./support/meanings.ts";
import { numbersIn, SOURCES } from "./support/sources.ts";

/** Neither Zig's headers nor the crates declare these. Nor do they have any of Carbon. */
const UNDECLARED = [
  "csops",
  "objc_autoreleasePoolPush",
  "objc_autoreleasePoolPop",
  "undo:",
  "redo:",
];
/** Pond's own selectors. */
const INVENTED = ["choose:", "taskEnded:"];
/** The runtime's own and NSData's `bytes`, which the crates send by hand: the shapes of the result and the parameters. */
const BASIC = {
  ...Object.fromEntries(
    ["alloc", "new", "retain", "autorelease", "class", "bytes"].map((name) => [name, "pointer"]),
  ),
  "isKindOfClass:": "i8,pointer",
};

async function drive(arch) {
  using scratch = scratchFolder();
  const [driver, file] = [`${import.meta.dirname}/support/drive.ts`, `${scratch.path}/record`];
  await run(Deno.execPath(), ["run", "--allow-all", "--quiet", driver, arch, file], { cwd: ROOT });
  return JSON.parse(Deno.readTextFileSync(file));
}

let read;
const crates = () => read ??= readCrates();
const shapesOf = ({ result, parameters }) => [result, ...parameters].map(shapeOf);

/** A result in a register may be left unread, or have only its low half read. */
function fits([result, ...parameters], [wantedResult, ...wanted]) {
  const isUnread = result === "pointer" && /^(void|i\d+)$/.test(wantedResult);
  const isLowHalf = result === "i32" && wantedResult === "i64";
  return (result === wantedResult || isUnread || isLowHalf) && `${parameters}` === `${wanted}`;
}

/** The methods that a selector may mean, for a receiver that was reached by `origin`. */
function methodsFor(origin, selector) {
  const all = crates().methods.get(selector) ?? [];
  const type = origin && classOf(origin);
  if (!type) return all;
  const line = [type, ...crates().classes.get(type) ?? [], undefined];
  return all.filter(({ owner, isOnClass }) =>
    line.includes(owner) && isOnClass === (origin.length === 1)
  );
}

/** Undefined where any object could come back. */
function classOf(origin) {
  if (origin.length === 1) return origin[0];
  const [before, selector] = [origin.slice(0, -1), origin.at(-1)];
  const result = methodsFor(before, selector)[0]?.types[0] ?? "";
  if (selector in BASIC || /<Self>/.test(result)) return classOf(before);
  const name = result.match(/Retained<(\w+)/)?.[1];
  return classOf(before) && crates().classes.has(name) ? name : undefined;
}

for (const arch of ["aarch64", "x86_64"]) {
  let driven;
  const record = () => driven ??= drive(arch);

  Deno.test(`${arch}: every native function is called, and every message sent`, async () => {
    const { symbols, places } = await record();
    assert.deepEqual(symbols.filter(({ isCalled }) => !isCalled).map(({ name }) => name), []);
    const unreached = [...SOURCES].flatMap(([path, source]) => {
      const reached = places.filter((place) => place.includes(`/${path}:`));
      if (reached.length === 0 && !path.endsWith("/frameworks.ts")) return path;
      return source.split("\n").flatMap((line, row) =>
        [...line.matchAll(/(?<!function )\bsend(For\w+)?\(/g)]
          .map(({ index }) => `${path}:${row + 1}:${index + 1}`)
      ).filter((place) => !reached.some((one) => one.endsWith(place)));
    });
    assert.deepEqual(unreached, []);
  });

  factsTest(`${arch}: each function and global is as Apple declares it`, async () => {
    const { symbols } = await record();
    const exported = systemSymbols();
    const wrong = [];
    const inHeaders = [];
    for (const symbol of symbols) {
      const { library, name, parameters } = symbol;
      const framework = library.match(/(\w+)\.framework/)?.[1];
      const known = crates().symbols.get(name);
      if (library.includes("libSystem") && !exported.has(name)) wrong.push(`${name} is missing`);
      if (framework === "Carbon" || UNDECLARED.includes(name)) continue;
      if (framework && known?.crate.replace(/objc2|-/g, "") !== framework.toLowerCase()) {
        wrong.push(`${framework} has no ${name}`);
      } else if (!parameters) continue;
      else if (!framework && name !== "ptrace") inHeaders.push(symbol);
      else compare(symbol, known.types.map(crates().shape));
    }
    const declared = await signatures(arch, inHeaders.map(({ name }) => name));
    inHeaders.forEach((symbol, index) => compare(symbol, declared[index]));
    assert.deepEqual(wrong, []);

    function compare(symbol, wanted) {
      if (!fits(shapesOf(symbol), wanted)) wrong.push(`${symbol.name} is ${wanted}`);
    }
  });

  factsTest(`${arch}: each class and message is as Apple declares it`, async () => {
    const { classes, messages, methods, selectors } = await record();
    const wrong = classes.filter((name) => name !== "NSObject" && !crates().classes.has(name));
    const shapes = (found) => found.map(({ types }) => types.map(crates().shape));
    for (const message of messages) {
      const { origin, name } = message;
      const basic = BASIC[name]?.split(",");
      const wanted = basic ? [basic] : shapes(methodsFor(origin, name));
      if (wanted.some((one) => fits(shapesOf(message), one))) continue;
      wrong.push(`${origin?.join(".")}.${name} is ${wanted.join(" or ") || "missing"}`);
    }
    for (const { name, types, result, parameters } of methods) {
      const own = shapesOf({ result, parameters: parameters.slice(2) });
      const isKnown = INVENTED.includes(name) ||
        shapes(methodsFor(undefined, name)).some((wanted) => `${wanted}` === `${own}`);
      if (!isKnown || types.replace("?", "").length !== parameters.length + 1) wrong.push(name);
    }
    const known = [...UNDECLARED, ...INVENTED, ...crates().methods.keys()];
    assert.deepEqual([...wrong, ...selectors.filter((name) => !known.includes(name))], []);
  });

  factsTest(`${arch}: each constant, offset and size has Apple's value`, async () => {
    const numbers = [...SOURCES.values()].flatMap((source) => [...numbersIn(source)])
      .filter(([name]) => !OWN.test(name) && !UNPUBLISHED.test(name) && MEANINGS[name] !== null)
      .map(([name, value]) => ({ name, value, parts: (MEANINGS[name] ?? name).split(" | ") }));
    assert.deepEqual(
      Object.keys(MEANINGS).filter((name) => {
        return MEANINGS[name] && !numbers.some((one) => one.name === name);
      }),
      [],
    );
    // Zig's headers lack sys/ptrace.h.
    const isInCrates = ({ parts }) => /^(k[A-Z]|NS|UN|PT_)/.test(parts[0]);
    const inHeaders = numbers.filter((one) => !isInCrates(one));
    const values = await evaluate(arch, inHeaders.map(({ parts }) => parts[0]));
    const wrong = numbers.flatMap((one) => {
      const wanted = isInCrates(one)
        ? one.parts.map(crates().value).reduce((all, part) => all | part)
        : values[inHeaders.indexOf(one)];
      const isSame = wanted !== undefined && BigInt.asIntN(64, wanted) === one.value;
      return isSame ? [] : `${one.name} is ${wanted}, not ${one.value}`;
    });
    assert.deepEqual(wrong, []);
  });
}
