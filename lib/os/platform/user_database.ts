/** Not yet run on macOS. The offsets are those of `struct passwd` in each system's pwd.h. */
import { LIBC_PATH } from "./libc_path.ts";
import { system } from "./system.ts";

const PW_DIR_OFFSET = system.name === "darwin" ? 48 : 32;
const PW_SHELL_OFFSET = PW_DIR_OFFSET + 8;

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
  return userField(PW_DIR_OFFSET);
}

/** Empty for a user that the database lacks, as in some containers. */
export function userShell(): string {
  try {
    return userField(PW_SHELL_OFFSET);
  } catch {
    return "";
  }
}

function userField(offset: number): string {
  const libc = Deno.dlopen(LIBC_PATH, { getpwuid: { parameters: ["u32"], result: "pointer" } });
  try {
    const entry = libc.symbols.getpwuid(Deno.uid()!);
    if (!entry) throw new Error("The user database has no such user");
    const text = new Deno.UnsafePointerView(entry).getPointer(offset);
    return Deno.UnsafePointerView.getCString(text!);
  } finally {
    libc.close();
  }
}
