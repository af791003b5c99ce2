/** A caller's side of an upload. The page and the command line load this. */
import { MAX_ATTACHMENT_BYTES } from "../../base/limits.ts";
import type { Channel } from "../../protocol/channel.ts";
import { refusal } from "../refusals.ts";

/** In base64 it fits one message. */
const PIECE_BYTES = 512 * 1024;
const ARGUMENTS_AT_ONCE = 8192;

export interface Uploaded {
  upload: string;
  name: string;
}

type Call = Channel<{
  "upload.add"(args: { upload: string; base64: string }): unknown;
  "upload.check"(args: Uploaded): unknown;
}>["call"];

/** An inline page has no `crypto.randomUUID`. */
function newUuid(): string {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] & 15).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

function base64Of(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += ARGUMENTS_AT_ONCE) {
    text += String.fromCharCode(...bytes.subarray(start, start + ARGUMENTS_AT_ONCE));
  }
  return btoa(text);
}

/** Rejects with a `Refusal` if no agent could take the file. */
export async function uploadFile(
  call: Call,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<Uploaded> {
  if (bytes.length === 0) throw refusal("attachment-empty");
  if (bytes.length > MAX_ATTACHMENT_BYTES) throw refusal("attachment-too-large");
  const upload = newUuid();
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    await call("upload.add", {
      upload,
      base64: base64Of(bytes.subarray(start, start + PIECE_BYTES)),
    });
  }
  await call("upload.check", { upload, name });
  return { upload, name };
}
