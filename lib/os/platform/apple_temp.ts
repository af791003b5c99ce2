/** Where Apple's tools keep temporary files, since they ignore TMPDIR. Not yet run on macOS. */
import { createHash } from "node:crypto";

/**
 * Bash 3.2, which is also sh, writes a here-document to /var/tmp if that folder seems writable, and
 * otherwise to the current folder. These Seatbelt rules let no other name be made, and none be listed.
 */
export const HERE_DOCUMENTS = [
  '(allow file-read-metadata file-write-data (literal "/private/var/tmp"))',
  '(allow file-read* file-write-data file-write-unlink (regex #"^/private/var/tmp/sh-thd-[0-9]+$"))',
  '(allow file-write-create (require-all (vnode-type REGULAR-FILE) (regex #"^/private/var/tmp/sh-thd-[0-9]+$")))',
];

let userTemp: string | undefined;

/**
 * Makes a folder for the sandbox with those writable paths, inside the user's temporary folder, which
 * macOS clears. `mktemp`, `xcrun` and Foundation use it when DIRHELPER_USER_DIR_SUFFIX is its name.
 */
export function appleTemp(writable: string[]): string {
  userTemp ??= findUserTemp();
  const id = createHash("sha256").update(writable.join("\0")).digest("hex").slice(0, 16);
  const folder = `${userTemp}/pond.${id}`;
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function findUserTemp(): string {
  const options = { args: ["DARWIN_USER_TEMP_DIR"], clearEnv: true };
  const { stdout } = new Deno.Command("/usr/bin/getconf", options).outputSync();
  return Deno.realPathSync(new TextDecoder().decode(stdout).trim());
}
