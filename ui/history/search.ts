/** A search of all agents. Titles and branches match at once, and conversations as they are read. */
import { computed, signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { fold, wordsOf } from "../../lib/base/text/matching.ts";
import type { Hit } from "../../lib/features/history/api.ts";
import { call, sentence } from "../link/daemon.ts";
import { projectName, state } from "../model/state.ts";

interface Progress {
  hits: Hit[];
  isDone: boolean;
  unreadable: number;
  failure?: string;
}

const BEGUN: Progress = { hits: [], isDone: false, unreadable: 0 };

export const query = signal("");
export const progress = signal(BEGUN);

let searches = 0;

/** An empty search reads the transcripts too, so that they are ready for the first letters. */
export async function search(text: string): Promise<void> {
  const own = ++searches;
  [query.value, progress.value] = [text, BEGUN];
  try {
    for (let from: number | null = 0; from !== null;) {
      const step: { next: number | null } & Omit<Progress, "isDone"> = await call(
        "history.search",
        { text, from },
      );
      if (own !== searches) return;
      from = step.next;
      const { hits, unreadable } = progress.value;
      progress.value = {
        hits: [...hits, ...step.hits],
        isDone: from === null,
        unreadable: unreadable + step.unreadable,
      };
    }
  } catch (error) {
    if (own === searches) {
      progress.value = { ...progress.value, isDone: true, failure: sentence(error) };
    }
  }
}

export function stopSearching(): void {
  searches++;
}

function isNamedBy(words: string[], { id, title, branch, repo, pullRequest }: AgentState): boolean {
  const number = /^(?:pr ?)?(?:#|https?:\S+\/pull\/)?(\d+)(?:[/?#]\S*)?$/.exec(words.join(" "))
    ?.[1];
  const names = fold(`${title} ${branch} ${projectName(repo)}`);
  return (number !== undefined && Number(number) === pullRequest?.number) ||
    words.every((word) => word === id || names.includes(word));
}

/** Those that match by name come first, so that later results never move what is in view. */
export const results = computed((): { agent: AgentState; hit?: Hit }[] => {
  const words = wordsOf(query.value);
  if (words.length === 0) return [];
  const hits = new Map(progress.value.hits.map((hit) => [hit.agent, hit]));
  const all = state.value.agents.toReversed();
  const named = all.filter((agent) => isNamedBy(words, agent));
  return [...new Set([...named, ...all.filter(({ id }) => hits.has(id))])]
    .map((agent) => ({ agent, hit: hits.get(agent.id) }));
});
