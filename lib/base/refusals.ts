/** About what the computer lacks or has broken. trouble.ts says which of these an error is. */
import { catalogue, failed } from "./refusal.ts";

export const { REFUSALS: TROUBLES, refusal: trouble } = catalogue({
  "disk-full": failed("The disk is full. Free some space and try again."),
  "quota-full": failed("Your disk quota is used up. Free some space and try again."),
  "disk-read-only": failed("The disk is read-only. Mount it for writing and try again."),
  "disk-error": failed(
    "The disk failed to read or write. Check that it is connected and sound, and try again.",
  ),
  "no-permission": failed(
    "A file or folder that Pond needs is read-only or not yours. Run `pond doctor`, and check the project's permissions.",
  ),
  "not-permitted": failed(
    "The system keeps Pond from a file or folder that it needs. On macOS, turn on Pond (deno, for a build from source) in System Settings › Privacy & Security › Files & Folders. Otherwise check that the file is yours and not locked.",
  ),
  "file-missing": failed(
    "A file or folder that Pond needs was moved or removed. Put it back, or run `pond daemon restart`.",
  ),
  "no-descriptors": failed(
    "There are too many open files. Stop some agents, or raise the limit (`ulimit -Hn`) and run `pond daemon restart`.",
  ),
  "no-processes": failed(
    "The system allows no more processes. Stop some agents or other programs and try again.",
  ),
  "no-memory": failed(
    "The system is out of memory. Stop some agents or other programs and try again.",
  ),
  "data-read-only": failed(
    "state.db in the Pond folder is read-only. Run `chmod u+w state.db*` there, then `pond daemon restart`.",
  ),
  "data-locked": failed(
    "Another program has locked state.db in the Pond folder. Close it and try again.",
  ),
  "data-unreadable": failed(
    "state.db in the Pond folder is damaged. Run `pond daemon stop`, then restore the file or move it away. Worktrees and archives are not in it, and Pond lists them again.",
  ),
});
