import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { firstPlaceOf, fold, wordsOf } from "../../lib/base/text/matching.ts";
import { call } from "../link/daemon.ts";
import { cliOf } from "../model/state.ts";
import { Empty } from "../parts/empty.tsx";
import { DateAndTime } from "../parts/time.tsx";
import { useRequest } from "../parts/use_request.ts";
import { Marked, shown, speakerOf } from "./excerpt.tsx";

/** The agent whose conversation the user asked to see, and what they were looking for in it. */
export const sought = signal<{ id: string; text: string } | null>(null);

function marked(text: string, seek: string): JSX.Element | string {
  const folded = seek && fold(text);
  const place = wordsOf(seek).every((word) => folded.includes(word)) && firstPlaceOf(seek, text);
  if (!place) return shown(text);
  const [start, end] = place;
  return (
    <Marked before={text.slice(0, start)} match={text.slice(start, end)} after={text.slice(end)} />
  );
}

/** The prompts and answers, as plain text. */
export function Conversation({ agent }: { agent: AgentState }): JSX.Element {
  const { id, statusSince } = agent;
  const seek = sought.value?.id === id ? sought.value.text : "";
  const [start, setStart] = useState<number>();
  const { value, failure } = useRequest(
    () => call("history.messages", { id, start, seek }),
    [id, start, seek, statusSince],
  );
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    body.current?.scrollTo(0, 0);
    body.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [value?.start, seek]);

  if (failure) return <Empty title="The conversation could not be read" text={failure} />;
  if (!value) return <Empty text="Reading the conversation…" />;
  if (value.total === 0) {
    const { name } = cliOf(agent);
    return (
      <Empty
        title="No conversation was found"
        text={`Either it had no prompt, or ${name} has since deleted its transcript. Pond keeps no copy.`}
      />
    );
  }
  const end = value.start + value.said.length;
  const turnTo = (place: number, label: string) => (
    <button
      type="button"
      class="button"
      onClick={() => setStart(place)}
    >
      {label}
    </button>
  );
  return (
    <div
      ref={body}
      class="page-body conversation"
      role="region"
      aria-label="Conversation"
      tabIndex={0}
    >
      {value.start > 0 && turnTo(value.start - 1, "Earlier messages")}
      {value.said.map((part, i) => (
        <article key={value.start + i} class={part.from}>
          <header class="faint">
            <b>{speakerOf(agent, part)}</b> {part.at && <DateAndTime of={part.at} />}
          </header>
          <p>{marked(part.text, seek)}</p>
        </article>
      ))}
      {end < value.total && turnTo(end, "Later messages")}
    </div>
  );
}
