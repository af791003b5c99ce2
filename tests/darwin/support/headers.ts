/** Asks a C compiler about Apple's headers. */
import { scratchFolder, write } from "../../../scripts/packaging/files.ts";
import { run } from "../../../scripts/packaging/run.ts";
import { FACTS } from "./facts.ts";

const ZIG = `${FACTS}/ziglang`;
const HEADERS = `errno.h fcntl.h libproc.h malloc/malloc.h objc/message.h objc/runtime.h pwd.h
  poll.h signal.h stddef.h stdlib.h unistd.h netinet/in.h sys/ioctl.h sys/proc.h sys/resource.h
  sys/socket.h sys/stat.h sys/sysctl.h sys/un.h sys/wait.h`.split(/\s+/);
const SHAPES = [null, "void", "pointer", "i8", "i16", "i32", "i64"];

/** `signature(f)` has a digit for the result and each fixed parameter: an index into SHAPES. */
const PRELUDE = `${HEADERS.map((name) => `#include <${name}>`).join("\n")}
template <class T> constexpr int shape() {
  if constexpr (__is_void(T)) return 1;
  else if constexpr (__is_pointer(T)) return 2;
  else return __is_integral(T) ? 3 + __builtin_ctz(sizeof(T)) : 9;
}
template <class... T> constexpr long digits() {
  long all = 0;
  return ((all = all * 10 + shape<T>()), ...);
}
template <class R, class... A> constexpr long signature(R (*)(A...)) { return digits<R, A...>(); }
template <class R, class... A> constexpr long signature(R (*)(A..., ...)) { return digits<R, A...>(); }
`;

/** The value of each constant expression on that processor. */
export async function evaluate(arch, expressions) {
  using scratch = scratchFolder();
  const lines = expressions.map((one, index) => `long value${index} = (long)(${one});`);
  write(`${scratch.path}/facts.cc`, PRELUDE + lines.join("\n"));
  const code = await run(`${ZIG}/zig`, [
    ...["clang", "-target", `${arch}-apple-macos13`, "-std=c++17", "-w", "-nostdinc"],
    ...["-isystem", `${ZIG}/lib/include`, "-isystem", `${ZIG}/lib/libc/include/any-darwin-any`],
    ...["-S", "-emit-llvm", "-o", "-", `${scratch.path}/facts.cc`],
  ]);
  return [...code.matchAll(/^@value\d+ = .* i64 (-?\d+)/gm)].map(([, value]) => BigInt(value));
}

/** Of each function, the shapes of its result and parameters. */
export async function signatures(arch, names) {
  const values = await evaluate(arch, names.map((name) => `signature(${name})`));
  return values.map((digits) => [...String(digits)].map((digit) => SHAPES[digit]));
}

/** Every symbol that libSystem exports. */
export function systemSymbols() {
  const list = Deno.readTextFileSync(`${ZIG}/lib/libc/darwin/libSystem.tbd`);
  return new Set(list.match(/(?<=[\s']_)[\w$]+/g));
}
