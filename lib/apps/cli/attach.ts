/** The `--attach` option. */
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from "../../base/limits.ts";
import { Refusal } from "../../base/refusal.ts";
import { visible } from "../../base/text/visible.ts";
import { type Uploaded, uploadFile } from "../../core/agents/upload_file.ts";
import type { Invocation } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { Commands } from "../daemon/api.ts";

export const ATTACH = {
  "--attach": {
    value: "FILE",
    repeats: true,
    about: "Give it an image, a PDF or a text file. It can be repeated",
  },
};

/** Says which file it is about. */
function about(path: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal ? new Refusal(error.failure, `${visible(path)}:`) : error;
  };
}

/** It may be a pipe, whose size is not known. */
async function read(path: string): Promise<Uint8Array> {
  const bytes = new Uint8Array(MAX_ATTACHMENT_BYTES + 1);
  let size = 0;
  try {
    using file = await Deno.open(path);
    if ((await file.stat()).isDirectory) throw refusal("attachment-folder");
    for (let count; (count = await file.read(bytes.subarray(size)));) size += count;
  } catch (error) {
    throw error instanceof Refusal ? error : refusal("attachment-gone");
  }
  if (size > MAX_ATTACHMENT_BYTES) throw refusal("attachment-too-large");
  return bytes.slice(0, size);
}

/** Reads the files while that is still allowed, connects, and sends them ahead of the `request`. */
export async function withAttachments<Result>(
  { values, connect }: Invocation<Commands>,
  request: (client: Channel<Commands>, attachments?: Uploaded[]) => Promise<Result>,
): Promise<Result> {
  const paths = values("--attach");
  if (paths.length > MAX_ATTACHMENTS) throw refusal("attachments-too-many");
  const files = [];
  for (const path of paths) files.push({ path, bytes: await read(path).catch(about(path)) });
  const client = await connect();
  const sent: Uploaded[] = [];
  try {
    for (const { path, bytes } of files) {
      const name = path.slice(path.lastIndexOf("/") + 1);
      sent.push(await uploadFile(client.call.bind(client), { name, bytes }).catch(about(path)));
    }
    return await request(client, sent.length > 0 ? sent : undefined);
  } catch (error) {
    await Promise.allSettled(sent.map(({ upload }) => client.call("upload.discard", { upload })));
    throw error;
  }
}
