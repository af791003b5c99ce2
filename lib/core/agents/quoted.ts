import { visible } from "../../base/text/visible.ts";

/**
 * Text that Pond passes on from a file or from GitHub, on one line and in backticks. The
 * backslash keeps the CLI from reading an `@path` in it as a file to attach.
 */
export function quoted(text: string): string {
  return `\`${visible(text.trim()).replaceAll("\n", " ").replace(/(?<=\s)@/g, "\\@")}\``;
}
