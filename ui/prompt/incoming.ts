/** Files that the user pastes or drops. The page gets them itself on macOS, and from its host on Linux. */
import type { HostFile } from "../../lib/apps/window/bridge.ts";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from "../../lib/base/limits.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { type Uploaded, uploadFile } from "../../lib/core/agents/upload_file.ts";
import { refusal, REFUSALS } from "../../lib/core/refusals.ts";
import { call, sentence } from "../link/daemon.ts";
import { onHost, readClipboard } from "../link/host.ts";
import { fromBase64 } from "../parts/base64.ts";

/** A file manager offers a copied file as text too. */
const MAY_BE_FILES = /^(\/|file:|$)/;

export interface Incoming {
  name: string;
  /** Rejects with a `Refusal`. */
  read(): Promise<Uint8Array>;
}

export interface Pasted {
  text: string;
  files: Incoming[];
}

function fromHost(file: HostFile): Incoming {
  return {
    name: file.name,
    read: () =>
      "base64" in file
        ? Promise.resolve(fromBase64(file.base64))
        : Promise.reject(refusal(file.problem)),
  };
}

function fromPage(data: DataTransfer | null): Incoming[] {
  return [...data?.items ?? []].flatMap((item) => {
    const [file, isFolder] = [item.getAsFile(), item.webkitGetAsEntry()?.isDirectory];
    if (!file) return [];
    return {
      name: file.name,
      async read() {
        if (isFolder) throw refusal("attachment-folder");
        if (file.size > MAX_ATTACHMENT_BYTES) throw refusal("attachment-too-large");
        const buffer = file.arrayBuffer().catch(() => Promise.reject(refusal("attachment-gone")));
        return new Uint8Array(await buffer);
      },
    };
  });
}

export async function pastedFromHost(): Promise<Pasted> {
  const { text, files } = await readClipboard();
  return { text, files: files.map(fromHost) };
}

/** What a paste holds. It is a promise only when the host has to be asked. */
export function pastedBy({ clipboardData: data }: ClipboardEvent): Pasted | Promise<Pasted> {
  const [text, files] = [data?.getData("text/plain") ?? "", fromPage(data)];
  // Cells of a spreadsheet come with a picture of themselves, and a copied file with its name.
  if (!MAY_BE_FILES.test(text) && !files.some(({ name }) => text.includes(name))) {
    return { text, files: [] };
  }
  if (files.length > 0) return { text, files };
  return pastedFromHost().then((found) => found.files.length > 0 ? found : { text, files });
}

export function onDrop(handle: (files: Incoming[], target: Element | null) => void): void {
  addEventListener("drop", ({ dataTransfer, clientX, clientY }) => {
    handle(fromPage(dataTransfer), document.elementFromPoint(clientX, clientY));
  });
  onHost(
    "dropped",
    ({ files, x, y }) => handle(files.map(fromHost), document.elementFromPoint(x, y)),
  );
}

/** Uploads those that can be, at most `room` of them, and has a sentence for each that cannot. */
export async function uploadAll(
  files: Incoming[],
  room = MAX_ATTACHMENTS,
): Promise<{ uploaded: Uploaded[]; problems: string[] }> {
  const uploaded: Uploaded[] = [];
  const problems: string[] = [];
  for (const { name, read } of files) {
    if (uploaded.length >= room) {
      problems.push(REFUSALS["attachments-too-many"].message);
      break;
    }
    await read().then((bytes) => uploadFile(call, { name, bytes })).then(
      (upload) => uploaded.push(upload),
      (error) => problems.push(`${visible(name)} was not attached. ${sentence(error)}`),
    );
  }
  return { uploaded, problems };
}
