import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { showAgent } from "../model/navigation.ts";
import { setPreferences } from "../model/preferences.ts";
import { state } from "../model/state.ts";
import { plural } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { DiffStat } from "../parts/diff_stat.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { Choice } from "../settings/controls.tsx";
import { DiffNavigator, shownNavigator } from "./diff_navigator.ts";
import { DiffView } from "./diff_view.tsx";
import { FileList } from "./file_list.tsx";
import { reviewActions } from "./review_actions.ts";
import { type Review, reviewOf } from "./review.ts";

export function ChangesTab({ agent }: { agent: AgentState }): JSX.Element {
  const nav = useMemo(() => new DiffNavigator(reviewOf(agent.id)), [agent.id]);
  const { review } = nav;
  const [tries, setTries] = useState(0);
  // A worktree that was missing is made again when the agent starts.
  useLayoutEffect(() => review.watch(), [review, tries, agent.pid === null]);
  useLayoutEffect(() => {
    shownNavigator.value = nav;
    return () => void (shownNavigator.value = null);
  }, [nav]);

  const [files, problem] = [review.scanned.value, review.problem.value];
  const leftOut = review.leftOut.value;
  const retry = (
    <button type="button" class="button" onClick={() => setTries(tries + 1)}>Try again</button>
  );
  if (!files?.length && !review.comments.editing.value && !review.comments.all.value.length) {
    if (problem) return <Empty title="The changes could not be read" text={problem}>{retry}</Empty>;
    if (!files) return <Empty text="Reading the changes…" />;
    if (leftOut) return <Empty title="No changes to show" text={leftOut} />;
    return (
      <Empty
        art={<Blob agent={agent} size={64} />}
        title={agent.marks?.merged ? "Everything is merged" : "No changes yet"}
        text={`Whatever differs from ${
          visible(agent.marks?.newBase ?? agent.base)
        } shows here as it is written.`}
      >
        <button type="button" class="button" onClick={() => showAgent(agent.id, "claude")}>
          Give the agent a task
        </button>
      </Empty>
    );
  }
  return (
    <>
      <Toolbar review={review} base={agent.marks?.newBase ?? agent.base} />
      <div class="review">
        <FileList nav={nav} />
        {review.rows.value.length > 0
          ? <DiffView nav={nav} />
          : <Empty text="No changed file has that in its path. Press Esc to clear the filter." />}
      </div>
      {leftOut && (
        <div class="bar warning" role="status">
          <Icon name="alert" />
          <p>{leftOut}</p>
        </div>
      )}
      {problem && (
        <div class="bar warning" role="alert">
          <Icon name="alert" />
          <p>This may be out of date. {problem}</p>
          {retry}
        </div>
      )}
      <CommentsBar nav={nav} />
    </>
  );
}

function Toolbar({ review, base }: { review: Review; base: string }): JSX.Element {
  const files = review.files.value;
  const total = (count: "added" | "removed") => files.reduce((sum, file) => sum + file[count], 0);
  const viewed = files.filter((file) => file.viewed).length;
  return (
    <div class="toolbar">
      <p class="clip">
        {plural(files.length, "file")} <span class="faint">against {visible(base)}</span>
      </p>
      <DiffStat added={total("added")} removed={total("removed")} />
      <span class="spacer" />
      <span class="meter" aria-hidden="true">
        <span style={{ width: `${100 * viewed / (files.length || 1)}%` }} />
      </span>
      <p class="faint clip">{viewed} of {files.length} viewed</p>
      <Choice
        label="Diff layout"
        options={{ unified: "Unified", split: "Split" }}
        value={state.value.preferences.diffLayout}
        onChoose={(diffLayout) => setPreferences({ diffLayout })}
      />
      <IconButton
        icon="keyboard"
        label="Keys of the diff"
        onClick={(event) => openMenu(event, reviewActions())}
      />
    </div>
  );
}

function CommentsBar({ nav }: { nav: DiffNavigator }): JSX.Element | null {
  const { comments, agent } = nav.review;
  const count = comments.all.value.length;
  const failure = comments.failure.value;
  if (count === 0) return null;
  return (
    <div class={failure ? "bar failed" : "bar"}>
      <Icon name={failure ? "alert" : "message"} />
      <p role="status">{failure ?? `${plural(count, "comment")} not sent yet`}</p>
      {failure
        ? (
          <button type="button" class="button quiet" onClick={() => showAgent(agent, "claude")}>
            Show the agent
          </button>
        )
        : (
          <button type="button" class="button quiet" onClick={() => nav.nextComment()}>
            Next comment
          </button>
        )}
      <button
        type="button"
        class="button primary"
        aria-disabled={comments.sending.value}
        onClick={() => comments.send()}
      >
        <Icon name="send" /> {comments.sending.value ? "Sending…" : "Send to the agent"}
        <Chord of="Enter" />
      </button>
    </div>
  );
}
