import { release } from "node:os";
import { smallText } from "../../base/files.ts";
import { system } from "./system.ts";

/** The system's version and its kernel's, without the suffix that a kernel's builder chose. */
export function systemRelease(): string {
  const kernel = `kernel ${release().match(/^[\d.]+/)?.[0]}`;
  if (system.name === "darwin") {
    const plist = smallText("/System/Library/CoreServices/SystemVersion.plist");
    return `macOS ${plist?.match(/ProductVersion<\/key>\s*<string>([\d.]+)/)?.[1]}, ${kernel}`;
  }
  const facts = smallText("/usr/lib/os-release") ?? "";
  const named = [/^ID="?([a-z-]{1,20})/m, /^VERSION_ID="?([\d.]+)/m]
    .flatMap((field) => facts.match(field)?.[1] ?? []);
  return `${named.join(" ") || "Linux"}, ${kernel}`;
}
