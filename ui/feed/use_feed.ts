import { useEffect, useState } from "preact/hooks";
import type { FeedEntry } from "../../lib/apps/daemon/api.ts";
import { FEED_ENTRIES_EACH, FEED_PAGE } from "../../lib/base/limits.ts";
import { call, onEvent, sentence } from "../link/daemon.ts";

interface LiveFeed {
  /** Newest first. */
  entries: FeedEntry[];
  /** "more" means that older entries can be loaded. */
  status: "loading" | "more" | "complete";
  failure: string | null;
  loadOlder(): void;
}

/** One agent's feed, or with no `agent` everyone's, kept up to date. */
export function useFeed(agent?: string): LiveFeed {
  const [entries, setEntries] = useState<FeedEntry[]>([]);
  const [status, setStatus] = useState<LiveFeed["status"]>("loading");
  const [failure, setFailure] = useState<string | null>(null);
  const add = (added: FeedEntry[]) => setEntries((known) => merge(known, added));

  const load = async (before?: number) => {
    setFailure(null);
    try {
      const page = await call("feed.list", { agent, before });
      add(page);
      setStatus(page.length < FEED_PAGE ? "complete" : "more");
    } catch (error) {
      setFailure(sentence(error));
    }
  };

  useEffect(() => {
    load();
    return onEvent("feed", ({ entry }) => {
      if (!agent || entry.agent === agent) add([entry]);
    });
  }, [agent]);

  return {
    entries,
    status: entries.length >= FEED_ENTRIES_EACH ? "complete" : status,
    failure,
    loadOlder: () => load(status === "loading" ? undefined : entries.at(-1)?.id),
  };
}

function merge(known: FeedEntry[], added: FeedEntry[]): FeedEntry[] {
  const byId = new Map(known.map((entry) => [entry.id, entry]));
  for (const entry of added) {
    const before = byId.get(entry.id);
    if (before && before.count > entry.count) continue;
    byId.set(entry.id, { ...entry, says: entry.says ?? before?.says ?? null });
  }
  /** For each agent, the entry that came next. */
  const next = new Map<string | null, FeedEntry>();
  return [...byId.values()].sort((a, b) => b.id - a.id).filter((entry) => {
    const later = next.get(entry.agent);
    next.set(entry.agent, entry);
    return !(later?.kind === entry.kind && later.text === entry.text && later.count > entry.count);
  }).slice(0, FEED_ENTRIES_EACH);
}
