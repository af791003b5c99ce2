import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from "../../base/limits.ts";
import type { OfferedFile } from "../../os/desktop/desktop.ts";
import { builtin } from "../../os/platform/builtin.ts";
import type { HostFile } from "./bridge.ts";

/** Of one paste or drop, since it all travels to the page as one script. */
const MAX_BYTES_AT_ONCE = 64 * 1024 * 1024;

/** Reads what the user has pasted or dropped. The page can ask for no other file. Never rejects. */
export async function readOffered(offered: OfferedFile[]): Promise<HostFile[]> {
  const files: HostFile[] = [];
  let room = MAX_BYTES_AT_ONCE;
  // One more than a prompt takes, so that the page can say that there were too many.
  for (const file of offered.slice(0, MAX_ATTACHMENTS + 1)) {
    const name = "path" in file ? builtin("node:path").basename(file.path) : "Pasted image.png";
    const info = "path" in file
      ? await Deno.stat(file.path).catch(() => null)
      : { isFile: true, isDirectory: false, size: file.png.length };
    if (info?.isDirectory) files.push({ name, problem: "attachment-folder" });
    else if (!info?.isFile) files.push({ name, problem: "attachment-gone" });
    else if (info.size > MAX_ATTACHMENT_BYTES) {
      files.push({ name, problem: "attachment-too-large" });
    } else if (info.size > room) files.push({ name, problem: "attachments-at-once" });
    else {
      room -= info.size;
      const bytes = "path" in file ? await Deno.readFile(file.path).catch(() => null) : file.png;
      const base64 = bytes && bytes.toBase64();
      files.push(base64 === null ? { name, problem: "attachment-gone" } : { name, base64 });
    }
  }
  return files;
}
