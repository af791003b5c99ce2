// Loaded before an executable's bundle. As the process exits, it tries one use of each permission.
const file = `${Deno.env.get("TMPDIR")}/probe-${Deno.pid}`;
const libc = Deno.build.os === "darwin" ? "libSystem.B.dylib" : "libc.so.6";

const ATTEMPTS = {
  env: () => Deno.env.get("HOME"),
  ffi: () => Deno.dlopen(libc, {}),
  net: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
  read: () => Deno.readFileSync(import.meta.filename),
  run: () => new Deno.Command("/usr/bin/true").outputSync(),
  sys: () => Deno.hostname(),
  write: () => Deno.writeTextFileSync(file, ""),
};

function isDenied(name) {
  try {
    ATTEMPTS[name]();
    return false;
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) return true;
    throw error;
  }
}

addEventListener("unload", () => {
  // Not standard error, which the daemon sends to its log.
  console.log(`denied: ${Object.keys(ATTEMPTS).filter(isDenied).join(" ")}.`);
});
