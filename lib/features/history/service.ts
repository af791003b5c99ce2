/** `pond service history`: reads transcripts, so that the daemon's terminals never wait for that. */
import type { Duplex } from "node:stream";
import { firstPlaceOf, placesOf, wordsOf } from "../../base/text/matching.ts";
import type { Transcripts } from "../../core/agents/transcripts.ts";
import { linkOver } from "../../protocol/link.ts";
import { type Excerpt, type Hit, type Said, SERVICE_PROTOCOL, type ServiceMethods } from "./api.ts";
import { Library, type Message } from "./library.ts";

/** A search answers with what it has after this long, so that the first results come early. */
const STEP_MS = 40;
/** Files are read side by side, so that one is scanned while the next is on its way. */
const AT_ONCE = 8;
const EXCERPTS_EACH = 2;
/** Characters on each side of a match. */
const AROUND = { search: 90, find: 400 };
const MAX_FOUND = 500;
const PAGE = { messages: 100, length: 500_000 };
const MAX_MESSAGE_LENGTH = 200_000;

function excerptOf({ text, ...rest }: Said, [start, end]: [number, number], room: number): Excerpt {
  const before = text.slice(Math.max(start - room, 0), start).toWellFormed();
  const after = text.slice(end, end + room).toWellFormed();
  return {
    from: rest.from,
    at: rest.at,
    before: start > room ? `…${before}` : before,
    match: text.slice(start, end),
    after: end + room < text.length ? `${after}…` : after,
  };
}

function matcherOf(query: string): (message: Message) => boolean {
  const words = wordsOf(query);
  return ({ folded }) => words.length > 0 && words.every((word) => folded.includes(word));
}

export function methodsOf(readers: Record<string, Transcripts>): ServiceMethods {
  const library = new Library(readers);
  return {
    async search({ folders, sources, text }) {
      const until = performance.now() + STEP_MS;
      const matches = matcherOf(text);
      const hits: Hit[] = [];
      let [searched, unreadable] = [0, 0];
      while (searched < sources.length && performance.now() < until) {
        const batch = sources.slice(searched, searched + AT_ONCE);
        const read = batch.map((source) => library.messagesOf(source, folders).catch(() => null));
        for (const [index, messages] of (await Promise.all(read)).entries()) {
          if (!messages) unreadable++;
          const found = messages?.filter(matches) ?? [];
          const excerpts = found.slice(0, EXCERPTS_EACH).map((message) =>
            excerptOf(message, firstPlaceOf(text, message.text) ?? [0, 0], AROUND.search)
          );
          if (found.length) hits.push({ agent: batch[index].agent, count: found.length, excerpts });
        }
        searched += batch.length;
      }
      return { hits, searched, unreadable };
    },

    async find({ folders, source, text, caseSensitive }) {
      const excerpts: Excerpt[] = [];
      for (const part of (await library.everythingOf(source, folders)).reverse()) {
        for (const place of [...placesOf(text, part.text, { caseSensitive })].reverse()) {
          if (excerpts.length === MAX_FOUND) return { excerpts, hasMore: true };
          excerpts.unshift(excerptOf(part, place, AROUND.find));
        }
      }
      return { excerpts, hasMore: false };
    },

    async messages({ folders, source, seek = "", ...asked }) {
      const all = await library.messagesOf(source, folders);
      // Pages are cut the same way each time, so that each message is on just one.
      const starts = [0];
      let length = 0;
      for (const [index, { text }] of all.entries()) {
        const isFull = index - starts.at(-1)! === PAGE.messages || length > PAGE.length;
        if (isFull) starts.push(index);
        length = (isFull ? 0 : length) + text.length;
      }
      const wanted = asked.start ?? Math.max(all.findIndex(matcherOf(seek)), 0);
      const page = starts.findLastIndex((start) => start <= wanted);
      const said = all.slice(starts[page], starts[page + 1]).map(({ from, at, text }) => ({
        from,
        at,
        text: text.length > MAX_MESSAGE_LENGTH
          ? `${text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}…`
          : text,
      }));
      return { said, start: starts[page], total: all.length };
    },
  };
}

export function serveHistory(socket: Duplex, readers: Record<string, Transcripts>): Promise<void> {
  return linkOver(socket, { protocol: SERVICE_PROTOCOL, methods: methodsOf(readers) }).closed;
}
