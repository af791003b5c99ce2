import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { AgentState, Result } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import {
  type KeptView,
  type Point,
  type TurnView,
  wordsFor,
} from "../../lib/features/turns/api.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "../model/toasts.ts";
import { plural } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { DiffStat } from "../parts/diff_stat.tsx";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { Age } from "../parts/time.tsx";
import { useRequest } from "../parts/use_request.ts";
import { fork, showTurn } from "./turn_actions.ts";

export function TurnsTab({ agent }: { agent: AgentState }): JSX.Element {
  const { id } = agent;
  const [tries, setTries] = useState(0);
  const { value, failure } = useRequest(() => call("turns.list", { id, prompts: true }), [
    agent.timeline,
    tries,
  ]);
  const [last, setLast] = useState<Result<"turns.rewind"> | "busy" | null>(null);

  async function rewind(to: Point): Promise<void> {
    if (last === "busy") return;
    setLast("busy");
    if (!await attempt(call("turns.rewind", { id, to }).then(setLast))) setLast(last);
  }

  if (failure) {
    return (
      <Empty title="The turns could not be read" text={failure}>
        <button type="button" class="button" onClick={() => setTries(tries + 1)}>Try again</button>
      </Empty>
    );
  }
  if (!value) return <Empty text="Reading the turns…" />;
  if (value.turns.length + value.kept.length === 0) {
    return (
      <Empty
        art={<Blob agent={agent} size={64} />}
        title="No turns yet"
        text="Give the agent a task. Pond keeps its files from before and after each turn, so that you can undo one."
      />
    );
  }
  const warnings = [...value.warnings, ...last && last !== "busy" ? last.warnings : []];
  return (
    <>
      <ol class="turns" aria-label="Turns and kept states">
        {value.turns.toReversed().map((turn) => (
          <TurnRow key={turn.turn} id={id} {...turn} rewind={rewind} />
        ))}
        {value.turns.length > 0 && (
          <Row name="Start" about="The files before the first turn">
            <Button label="Fork" of="from the start" run={() => fork(id, 0)} />
            <Button label="Rewind to here" of="at the start" run={() => rewind({ turn: 0 })} />
          </Row>
        )}
        {value.kept.toReversed().map((kept) => (
          <KeptRow key={`kept ${kept.kept}`} {...kept} rewind={rewind} />
        ))}
      </ol>
      {warnings.map((text) => (
        <div key={text} class="bar warning" role="alert">
          <Icon name="alert" />
          <p>{visible(text)}</p>
        </div>
      ))}
      <div class="bar">
        <Icon name="refresh" />
        <p role="status" class={last ? undefined : "muted"}>
          {last === "busy"
            ? "Putting the files back…"
            : last
            ? `Put back ${plural(last.changed, "file")}, as ${wordsFor(last.to)}.`
            : "A rewind keeps the present files first. It leaves ignored files and commits alone."}
        </p>
        {last && last !== "busy" && (
          <button
            type="button"
            class="button"
            onClick={() => rewind({ kept: last.kept })}
          >
            Undo
          </button>
        )}
      </div>
    </>
  );
}

interface Rewinding {
  rewind(to: Point): void;
}

function TurnRow(props: TurnView & Rewinding & { id: string }): JSX.Element {
  const { id, turn, startedAt, endedAt, files, added, removed, prompt, rewind } = props;
  const of = `turn ${turn}`;
  const about = (
    <>
      {prompt && <span class="clip turn-prompt" title={prompt}>{prompt}</span>}
      {!endedAt ? "In progress" : files ? plural(files, "file") : "No file changed"}
      <DiffStat added={added} removed={removed} />
    </>
  );
  return (
    <Row name={`Turn ${turn}`} at={startedAt} about={about}>
      <Button label="Changes" of={`of ${of}`} run={() => showTurn(id, turn)} />
      {endedAt && (
        <>
          <Button label="Fork" of={`from ${of}`} run={() => fork(id, turn)} />
          <Button label="Rewind to before" of={of} run={() => rewind({ turn, before: true })} />
          <Button label="Rewind to after" of={of} run={() => rewind({ turn })} />
        </>
      )}
    </Row>
  );
}

function KeptRow({ kept, at, to, rewind }: KeptView & Rewinding): JSX.Element {
  const about = to
    ? `From before a rewind to the files ${wordsFor(to)}`
    : "From before a discard or its undo";
  return (
    <Row name={`Kept state ${kept}`} at={at} about={about}>
      <Button label="Rewind to here" of={`in kept state ${kept}`} run={() => rewind({ kept })} />
    </Row>
  );
}

function Row(
  { name, at, about, children }: {
    name: string;
    at?: string;
    about: ComponentChildren;
    children: ComponentChildren;
  },
): JSX.Element {
  return (
    <li>
      <b>{name}</b>
      {at && <Age since={at} />}
      <p class="muted clip">{about}</p>
      <div class="turn-buttons">{children}</div>
    </li>
  );
}

/** `of` tells it from the same button in other rows. */
function Button({ label, of, run }: { label: string; of: string; run(): unknown }): JSX.Element {
  return (
    <button type="button" class="button quiet" aria-label={`${label} ${of}`} onClick={run}>
      {label}
    </button>
  );
}
