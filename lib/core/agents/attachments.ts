/**
 * Files that go with a prompt. They lie where the agent works, so any CLI and any sandbox can read
 * them with no question, and an archive keeps them. Their folder hides itself from git.
 */
import { Buffer } from "node:buffer";
import { discard, lstat, smallText } from "../../base/files.ts";
import { MAX_ATTACHMENT_BYTES } from "../../base/limits.ts";
import { realPath } from "../../base/paths.ts";
import { refusal } from "../refusals.ts";

export const ATTACHMENTS = ".pond-attachments";

const MAX_STEM_LENGTH = 40;
const IGNORE_ALL = "*\n";
/** By how a file starts. */
const FORMATS: [RegExp, Attachment["kind"], extension: string][] = [
  [/^\x89PNG\r\n/, "image", "png"],
  [/^\xff\xd8\xff/, "image", "jpg"],
  [/^GIF8[79]a/, "image", "gif"],
  [/^RIFF.{4}WEBP/s, "image", "webp"],
  [/^%PDF-/, "pdf", "pdf"],
];
/** A CLI would take a text with one of these for something else. */
const NOT_TEXT = /^(png|jpe?g|gif|webp|pdf|bin|dat|zip)$/i;
const NAMED_IMAGE = /\.pond-attachments\/[\p{L}\p{N}_-]+\.(png|jpg|gif|webp)\b/gu;
/** An attachment's path with any range of lines, and those for the same file that follow it. */
const MENTIONS =
  /@?(\.pond-attachments\/([\p{L}\p{N}_-]+)-[\da-f]{6}(\.\w+))(?:#L\d+-\d+)?(?: @\1#L\d+-\d+)*/gu;

export interface Attachment {
  /** From the folder in which the agent works. It holds no space, quote or control character. */
  path: string;
  kind: "image" | "pdf" | "text";
  bytes: Uint8Array;
}

/** Throws unless an agent can take it. Its name is new, so none can pass for a CLI's own file. */
export function attachmentOf(name: string, content: Uint8Array): Attachment {
  if (content.length === 0) throw refusal("attachment-empty");
  if (content.length > MAX_ATTACHMENT_BYTES) throw refusal("attachment-too-large");
  const start = Buffer.from(content.subarray(0, 16)).toString("latin1");
  const [, kind = "text", known] = FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  const bytes = kind === "text" ? asUtf8(content, start) : content;
  if (kind === "text" && bytes.includes(0)) throw refusal("attachment-kind");
  const [, stem, own = "txt"] = /^(.*?)(?:\.([a-z\d]{1,12}))?$/is.exec(name.normalize())!;
  const words = [...stem.replace(/[^\p{L}\p{N}_]+/gu, "-")].slice(0, MAX_STEM_LENGTH).join("");
  const unique = `${words.replace(/^-|-$/g, "") || "file"}-${crypto.randomUUID().slice(0, 6)}`;
  const extension = known ?? (NOT_TEXT.test(own) ? "txt" : own);
  return { path: `${ATTACHMENTS}/${unique}.${extension}`, kind, bytes };
}

/** Windows tools write logs in UTF-16. */
function asUtf8(bytes: Uint8Array, start: string): Uint8Array {
  const encoding = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[start.slice(0, 2)];
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** How a prompt names a file to a CLI that has no way of its own. */
export function plainMention({ kind, path }: Attachment): string {
  return `(The attached ${kind === "image" ? "image" : "file"} is at ${path}. Look at it first.)`;
}

/** A prompt for the owner to glance at, with each attachment as its name in brackets. */
export function withPlainNames(prompt: string): string {
  return prompt.replace(MENTIONS, "[$2$3]");
}

/** The paths of the attached images that a prompt names. */
export function attachedImages(prompt: string): string[] {
  return [...new Set(prompt.match(NAMED_IMAGE))];
}

/** The files of those images, but for any that is gone or that a link has replaced. */
export function imageFiles(prompt: string, working: string): string[] {
  return attachedImages(prompt).map((path) => `${working}/${path}`)
    .filter((path) => realPath(path) === path && Deno.statSync(path).isFile);
}

/** `working` is a real path. */
export async function placeAttachments(working: string, files: Attachment[]): Promise<void> {
  if (files.length === 0) return;
  const folder = `${working}/${ATTACHMENTS}`;
  if (!await lstat(folder)) await Deno.mkdir(folder, { recursive: true });
  if (realPath(folder) !== folder || !(await lstat(folder))?.isDirectory) {
    throw refusal("attachments-blocked");
  }
  const ignore = `${folder}/.gitignore`;
  if (!await lstat(ignore)) await writeNew(ignore, new TextEncoder().encode(IGNORE_ALL));
  const isHidden = (await lstat(ignore))?.isFile && smallText(ignore) === IGNORE_ALL;
  if (!isHidden) throw refusal("attachments-blocked");
  for (const { path, bytes } of files) await writeNew(`${working}/${path}`, bytes);
}

/** The agent could swap the folder for a link meanwhile, so nothing is written until it is seen where. */
async function writeNew(path: string, bytes: Uint8Array): Promise<void> {
  using file = Deno.openSync(path, { createNew: true, write: true, mode: 0o600 });
  const [opened, named] = [file.statSync(), realPath(path) === path && Deno.lstatSync(path)];
  if (!named || named.ino !== opened.ino) throw refusal("attachments-blocked");
  for (let done = 0; done < bytes.length;) done += await file.write(bytes.subarray(done));
}

/** For a worktree that outlives its agent. */
export async function removeAttachments(working: string): Promise<void> {
  const folder = `${working}/${ATTACHMENTS}`;
  const isOurs = realPath(folder) === folder && smallText(`${folder}/.gitignore`) === IGNORE_ALL;
  if (isOurs) await discard(folder);
}
