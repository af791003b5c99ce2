/** Reads Apple's frameworks from the Rust of the objc2 crates, and a few C names from libc's. */
import { globSync } from "node:fs";
import { FACTS } from "./facts.ts";

const PLAIN = {
  pointer: /^(&|\*|Option<|NonNull<|Retained<|Allocated<|Sel$|unsafe extern)/,
  i8: /^([iu]8|bool|Bool)$/,
  i16: /^[iu]16$/,
  i32: /^([iu]32|c_u?int|pid_t|boolean_t)$/,
  i64: /^([iu](64|size)|c_u?(long)+|NSU?Integer)$/,
  f32: /^(f32|c_float)$/,
  f64: /^(f64|c_double|CGFloat)$/,
};
const FUNCTION = String
  .raw`fn (\w+)(?:<[^(]*>)?\(([^;{]*?)\)\s*(?:->\s*([^;{]+?))?\s*(?:where[^;{]*)?;`;

export function readCrates() {
  const types = new Map();
  const values = new Map([["NSUIntegerMax", "!0"]]);
  /** A function or a global: its framework, and for a function its types, the result first. */
  const symbols = new Map();
  /** Each class's ancestors. */
  const classes = new Map();
  /** By selector. A protocol's or category's have no `owner`. */
  const methods = new Map();

  const files = ["objc2-*/src/**/*.rs", "libc/src/unix/bsd/apple/mod.rs"];
  for (const path of globSync(files, { cwd: `${FACTS}/crates` })) {
    const text = Deno.readTextFileSync(`${FACTS}/crates/${path}`).replace(/^\s*\/\/.*\n/gm, "");
    const each = (pattern, take) => {
      for (const [, ...found] of text.matchAll(new RegExp(pattern, "gm"))) take(...found);
    };
    const crate = path.split("/")[0];
    each(/^pub(?:\(crate\))? type (\w+) =\s*([^;]+);/, (name, type) => types.set(name, type));
    each(/^pub struct (\w+)\(pub ([^)]+)\);/, (name, type) => types.set(name, type));
    each(/^pub struct (\w+) \{([^}]+)\}/, (name, fields) => types.set(name, typesIn(fields)));
    each(
      /^ *pub (?:const|static) (\w+): (?!Self)[^=;]+=([^;]+);/,
      (name, value) => values.set(name, value),
    );
    each(/alias = "(\w+)"\)\]\s*(?:#.*\s*)*(?:pub )?const \w+[^=]*=([^;]+);/, (name, value) => {
      values.set(name, value);
    });
    each(/^\s+pub static (\w+):/, (name) => symbols.set(name, { crate }));
    each(/super\((.*)\)\)\]\s*(?:#.*\s*)*pub struct (\w+)/, (above, name) => {
      classes.set(name, above.match(/\w+/g));
    });
    for (const block of text.split(/^(?=impl|pub unsafe trait|\s+pub unsafe trait)/m)) {
      const owner = block.match(/^impl(?:<.*?>)? (\w+)/)?.[1];
      const pattern = new RegExp(String.raw`(?:method\(([\w:]+)\)[^;]*?)?\b${FUNCTION}`, "g");
      for (const [, spelled, name, parameters, result = "void"] of block.matchAll(pattern)) {
        const isOnClass = !/^\s*(&self|this:)/.test(parameters);
        const all = [
          result,
          ...typesIn(parameters.replace(/^\s*(&self|this: Allocated<Self>)/, "")),
        ];
        // A final "_" stands for the NSError that Rust makes part of the result.
        const selector = spelled?.replace(/_$/, "");
        if (selector !== spelled) all.push("*mut NSError");
        if (!selector) symbols.set(name, { crate, types: all });
        else {methods.set(selector, [...methods.get(selector) ?? [], {
            owner,
            isOnClass,
            types: all,
          }]);}
      }
    }
  }
  types.set("Boolean", "u8").set("OSStatus", "i32").set("UniCharCount", "usize");

  function shape(type) {
    if (Array.isArray(type)) return `{${type.map(shape).join().replace(/[{}]/g, "")}}`;
    const name = type.replace(/^Result<\(\).*/s, "bool").replace(/^(\w+::)+/, "");
    const plain = Object.keys(PLAIN).find((key) => PLAIN[key].test(name));
    return plain ?? (types.has(name) ? shape(types.get(name)) : name);
  }

  /** Undefined if the crates have no such constant. */
  function value(name) {
    const code = values.get(name)?.replace(/\bSelf\b(?!:)|\bas \w+|\.0\b/g, "")
      .replace(/\b(0x[\da-f]+|\d+)\b|([a-z]\w*)(?:::(\w+))?/gi, (_, number, one, member = "") => {
        return `(${number ?? value(one.replace(/Options$/, "") + member)}n)`;
      }).replaceAll("!", "~");
    return code && new Function(`return ${code.trim()}`)();
  }

  return { symbols, classes, methods, shape, value };
}

/** The types in a list of `name: Type`. */
function typesIn(list) {
  let flat = list.replaceAll("->", "");
  for (let last; last !== flat;) [last, flat] = [flat, flat.replace(/<[^<>]*>|\([^()]*\)/g, "")];
  const kept = flat.replace(/\b(Option|NonNull|Retained|Allocated)\b/g, "$1<");
  return [...kept.matchAll(/\w: ([^,]+)/g)].map(([, type]) => type.trim())
    .filter((type) => type !== "MainThreadMarker");
}
