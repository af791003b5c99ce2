import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentState, Result } from "../../lib/apps/daemon/api.ts";
import { MAX_QUERY_LENGTH } from "../../lib/features/history/api.ts";
import { call, sentence } from "../link/daemon.ts";
import type { FindProps } from "../model/registry.ts";
import { FindBox, type Query } from "../parts/find_box.tsx";
import { DateAndTime } from "../parts/time.tsx";
import { Marked, speakerOf } from "./excerpt.tsx";

/** Each search reads the whole transcript, so it waits for a pause in the typing. */
const TYPING_MS = 120;

/**
 * A CLI that draws the whole screen keeps what has scrolled away to itself. So this goes through
 * the matches in its transcript, newest first, and shows each with the text around it.
 */
export function FindInConversation(
  { agent, box, onScreen }: FindProps & { agent: AgentState },
): JSX.Element {
  const found = useSignal<Result<"history.find"> | "waiting" | null>(null);
  const failure = useSignal("");
  const index = useSignal(0);
  const latest = useRef<Query>(null);
  const panel = useRef<HTMLDivElement>(null);
  const result = found.value === "waiting" ? null : found.value;
  const excerpts = result?.excerpts ?? [];
  const excerpt = excerpts[index.value];

  useLayoutEffect(() => {
    const mark = panel.current?.querySelector("mark");
    if (mark) panel.current!.scrollTop = mark.offsetTop - panel.current!.clientHeight / 2;
  }, [excerpt]);

  async function search(query: Query): Promise<void> {
    latest.current = query;
    [found.value, failure.value] = [query.text.trim() ? "waiting" : null, ""];
    await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
    if (latest.current !== query || !found.value) return;
    const text = query.text.slice(0, MAX_QUERY_LENGTH);
    const next = await call("history.find", { id: agent.id, ...query, text }).catch((error) => {
      failure.value = `Only the screen was searched. ${sentence(error)}`;
      return null;
    });
    if (latest.current !== query) return;
    [found.value, index.value] = [next, (next?.excerpts.length ?? 0) - 1];
  }

  const onFind = (query: Query, by: -1 | 0 | 1) => {
    onScreen(query, by);
    if (by === 0) search(query);
    else if (excerpt) index.value = (index.value + by + excerpts.length) % excerpts.length;
  };
  const outcome = excerpt
    ? `${index.value + 1} of ${excerpts.length}${result!.hasMore ? "+" : ""}`
    : found.value === "waiting" && box.outcome === "No matches"
    ? "Searching…"
    : box.outcome;

  return (
    <>
      <FindBox {...box} outcome={outcome} onFind={onFind} />
      {(excerpt || failure.value) && (
        <div ref={panel} class="find-excerpt floating" role="status" tabIndex={0}>
          {excerpt
            ? (
              <>
                <header class="faint">
                  <b>{speakerOf(agent, excerpt)}</b> {excerpt.at && <DateAndTime of={excerpt.at} />}
                </header>
                <p>
                  <Marked {...excerpt} />
                </p>
              </>
            )
            : <p class="muted">{failure.value}</p>}
        </div>
      )}
    </>
  );
}
