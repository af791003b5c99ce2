/** Not yet run on macOS. The offsets are those of `struct passwd` in each system's pwd.h. */
import { LIBC_PATH } from "./libc_path.ts";
import { system } from "./system.ts";

const PW_DIR_OFFSET = system.name === "darwin" ? 48 : 32;

/** The real path of the user's default Pond folder, whatever the environment says. Null if none. */
export function userPondHome(): string | null {
  try {
    return Deno.realPathSync(system.defaultPondHome({ HOME: userHome() }));
  } catch {
    return null;
  }
}

/** `os.userInfo()` will not do: under Deno it prefers HOME. */
export function userHome(): string {
  const libc = Deno.dlopen(LIBC_PATH, { getpwuid: { parameters: ["u32"], result: "pointer" } });
  try {
    const entry = libc.symbols.getpwuid(Deno.uid()!);
    if (!entry) throw new Error("The user database has no such user");
    const folder = new Deno.UnsafePointerView(entry).getPointer(PW_DIR_OFFSET);
    return Deno.UnsafePointerView.getCString(folder!);
  } finally {
    libc.close();
  }
}
