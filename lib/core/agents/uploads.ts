/** Files on their way to a prompt. A caller sends the bytes, so Pond reads no path in its name. */
import * as z from "zod";
import type { Clock } from "../../base/async/clock.ts";
import { lstat } from "../../base/files.ts";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, MAX_PATH_LENGTH } from "../../base/limits.ts";
import { upTo, Uuid } from "../../base/text/checked.ts";
import type { Home } from "../../os/home.ts";
import { refusal } from "../refusals.ts";
import type { AgentCli } from "./agent_cli.ts";
import { type Attachment, attachmentOf, plainMention } from "./attachments.ts";

const MAX_WAITING_BYTES = 1024 * 1024 * 1024;
/** Longer than a command can wait on sheets and git. */
const SHELL_KEEP_MS = 30 * 60_000;

export const Upload = z.object({ upload: Uuid, name: upTo(MAX_PATH_LENGTH) });
export type Upload = z.infer<typeof Upload>;
export const Attached = z.array(Upload)
  .max(MAX_ATTACHMENTS, `has more than ${MAX_ATTACHMENTS} files`).default([]);

/** The prompt, with its attachments named as that CLI takes them. */
export function withMentions(text: string, files: Attachment[], cli: AgentCli): string {
  if (files.length === 0) return text;
  const mentions = files.map((file) => cli.mention?.(file) ?? plainMention(file));
  return [text.trimEnd(), mentions.join("\n")].filter(Boolean).join("\n\n");
}

export class Uploads {
  /** Of each that this daemon has received. */
  #sizes = new Map<string, number>();
  /** A shell, which may be an escaped agent, can add to no others. */
  #ofShells = new Set<string>();

  constructor(private host: { home: Home; clock: Clock }) {}

  /** Adds the bytes to the end of an upload. The owner's lasts, as a draft's must. */
  async add(upload: string, bytes: Uint8Array, { lasts }: { lasts: boolean }): Promise<void> {
    const before = this.#sizes.get(upload);
    if (!lasts && before !== undefined && !this.#ofShells.has(upload)) throw refusal("owner-only");
    const size = (before ?? 0) + bytes.length;
    if (size > MAX_ATTACHMENT_BYTES) throw refusal("attachment-too-large");
    const waiting = this.#sizes.values().reduce((sum, size) => sum + size + 4096, bytes.length);
    if (waiting > MAX_WAITING_BYTES) throw refusal("attachments-full");
    this.#sizes.set(upload, size);
    if (before === undefined) {
      await Deno.mkdir(this.host.home.uploads, { recursive: true, mode: 0o700 });
    }
    const how = before === undefined ? { createNew: true } : { append: true, create: false };
    await Deno.writeFile(this.#path(upload), bytes, { ...how, mode: 0o600 });
    if (lasts || before !== undefined) return;
    this.#ofShells.add(upload);
    this.host.clock.after(SHELL_KEEP_MS, () => this.discard([{ upload }]));
  }

  /** Throws if one is gone, or is nothing that an agent can take. */
  async open(uploads: Upload[]): Promise<Attachment[]> {
    const files = [];
    for (const { upload, name } of uploads) {
      const info = await lstat(this.#path(upload));
      if (!info?.isFile || info.size > MAX_ATTACHMENT_BYTES) throw refusal("attachment-gone");
      files.push(attachmentOf(name, await Deno.readFile(this.#path(upload))));
    }
    return files;
  }

  async discard(uploads: Pick<Upload, "upload">[]): Promise<void> {
    for (const { upload } of uploads) {
      this.#sizes.delete(upload);
      this.#ofShells.delete(upload);
      await Deno.remove(this.#path(upload)).catch(() => {});
    }
  }

  /** Removes what an earlier daemon left, but for those that are `kept`. */
  async sweep(kept: string[]): Promise<void> {
    const entries = await Array.fromAsync(Deno.readDir(this.host.home.uploads)).catch(() => []);
    // The folder could be a link, so only names of Pond's own making go.
    const left = entries.flatMap(({ name }) => name.match(/^(.+)\.upload$/)?.[1] ?? []);
    await this.discard(left.filter((id) => !kept.includes(id)).map((upload) => ({ upload })));
  }

  #path(upload: string): string {
    return `${this.host.home.uploads}/${upload}.upload`;
  }
}
