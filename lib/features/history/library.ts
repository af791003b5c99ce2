/** What was said in agents' conversations. It keeps the words in memory, and writes nothing. */
import { basename, dirname } from "node:path";
import { fold } from "../../base/text/matching.ts";
import { list, readTranscript, TranscriptFinder } from "../../core/agents/transcript_file.ts";
import type { Transcripts } from "../../core/agents/transcripts.ts";
import type { Folders, Said, Source } from "./api.ts";

/** Past this many characters, a transcript is read again for each search. */
const MAX_KEPT_LENGTH = 48 * 1024 * 1024;
/** How long a listing of the transcripts' folders is relied on. */
const LISTING_MS = 5000;
/** Of one agent, as `/clear` leaves them. */
const MAX_EARLIER = 100;

export interface Message extends Said {
  folded: string;
}

interface Kept {
  messages: Message[];
  /** How far the file has been read. */
  end: number;
  length: number;
  inode: number | null;
  stamp: string;
}

export class Library {
  #kept = new Map<string, Kept>();
  #keptLength = 0;
  #finders = new Map<string, { finder: TranscriptFinder; at: number }>();

  constructor(private readers: Record<string, Transcripts>) {}

  /** What the user and the agent said, oldest first. */
  async messagesOf(source: Source, folders: Folders): Promise<Message[]> {
    const messages: Message[][] = [];
    for (const path of await this.#filesOf(source, folders)) {
      messages.push(await this.#read(path, this.readers[source.cli]));
    }
    const { prompt: text } = source;
    return [
      ...messages.flat(),
      ...text ? [{ from: "user" as const, text, folded: fold(text) }] : [],
    ];
  }

  /** With the tools' calls and results, which are too many to keep. */
  async everythingOf(source: Source, folders: Folders): Promise<Said[]> {
    const all: Said[][] = [];
    for (const path of await this.#filesOf(source, folders)) {
      all.push((await readTranscript(path, this.readers[source.cli], { withTools: true })).said);
    }
    return all.flat().filter(({ from }) => from !== "title");
  }

  async #filesOf(source: Source, folders: Folders): Promise<string[]> {
    const reader = Object.hasOwn(this.readers, source.cli) && this.readers[source.cli];
    if (!reader) return [];
    const roots = folders[source.cli] ?? [];
    const path = await this.#finder(roots).find(source);
    const group = reader.groupOf?.(source.folder);
    // Just after `/clear` there is no file yet, and the earlier ones are all that there is.
    const places = path ? [dirname(path)] : roots.map((root) => `${root}/${group}`);
    const beside = await list(places.filter((place) => basename(place) === group), 1);
    const others = [...beside.values()].filter((other) => other !== path);
    const dated = await Promise.all(others.map(async (path) => ({
      path,
      at: (await Deno.stat(path).catch(() => null))?.mtime?.getTime() ?? 0,
    })));
    // Older ones are from an agent that had the folder before it.
    const earlier = dated.filter(({ at }) => at >= Date.parse(source.createdAt))
      .sort((a, b) => a.at - b.at).slice(-MAX_EARLIER);
    return [...earlier.map(({ path }) => path), ...path ? [path] : []];
  }

  #finder(folders: string[]): TranscriptFinder {
    const key = folders.join("\0");
    const at = performance.now();
    if (at - (this.#finders.get(key)?.at ?? -Infinity) > LISTING_MS) {
      this.#finders.set(key, { finder: new TranscriptFinder(folders), at });
    }
    return this.#finders.get(key)!.finder;
  }

  /** A transcript only grows, so one that was kept is read on from where it ended. */
  async #read(path: string, reader: Transcripts): Promise<Message[]> {
    const { size, mtime, ino: inode } = await Deno.stat(path);
    const stamp = `${size} ${mtime?.getTime()}`;
    const old = this.#kept.get(path);
    if (old?.stamp === stamp) return old.messages;
    const base = old && old.inode === inode && old.end < size ? old : undefined;
    const { said, end } = await readTranscript(path, reader, { start: base?.end });
    const added = said.filter(({ from }) => from !== "title")
      .map((part) => ({ ...part, folded: fold(part.text) }));
    const messages = [...base?.messages ?? [], ...added];
    const length = messages.reduce((sum, { text }) => sum + text.length, 0);
    const keptLength = this.#keptLength - (this.#kept.get(path)?.length ?? 0) + length;
    if (keptLength <= MAX_KEPT_LENGTH) {
      this.#kept.set(path, { messages, end, length, inode, stamp });
      this.#keptLength = keptLength;
    }
    return messages;
  }
}
