import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { showAgent } from "../model/navigation.ts";
import { setPreferences } from "../model/preferences.ts";
import { state } from "../model/state.ts";
import { attempt, note } from "../model/toasts.ts";
import { plural } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { DiffStat } from "../parts/diff_stat.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { Choice } from "../settings/controls.tsx";
import { CommentsBar, UndoBar } from "./bars.tsx";
import { DiffNavigator, shownNavigator } from "./diff_navigator.ts";
import { DiffView } from "./diff_view.tsx";
import { FileList } from "./file_list.tsx";
import { reviewActions } from "./review_actions.ts";
import { type Review, reviewOf } from "./review.ts";
import { ScopePicker } from "./scope_picker.tsx";

const NOTHING = {
  uncommitted: "Everything is committed.",
  unreviewed: "Nothing has changed since your last review.",
  turn: "No file changed in this turn.",
  agent: "The two agents' files are the same.",
};

interface Props {
  agent: AgentState;
  review: Review;
  base: string;
}

export function ChangesTab({ agent }: { agent: AgentState }): JSX.Element {
  const nav = useMemo(() => new DiffNavigator(reviewOf(agent.id)), [agent.id]);
  const { review } = nav;
  const [tries, setTries] = useState(0);
  // A worktree that was missing is made again when the agent starts.
  useLayoutEffect(() => review.watch(), [review, review.scope.value, tries, agent.pid === null]);
  useLayoutEffect(() => {
    shownNavigator.value = nav;
    return () => void (shownNavigator.value = null);
  }, [nav]);

  const [files, problem] = [review.scanned.value, review.problem.value];
  const leftOut = review.leftOut.value;
  const retry = (
    <button type="button" class="button" onClick={() => setTries(tries + 1)}>Try again</button>
  );
  const { editing, all, remarks } = review.comments;
  const isEmpty = !files?.length && !editing.value && all.value.length + remarks.value.length === 0;
  const base = visible(agent.marks?.newBase ?? agent.base);
  return (
    <>
      <Toolbar agent={agent} review={review} base={base} />
      {!files || isEmpty
        ? problem
          ? <Empty title="The changes could not be read" text={problem}>{retry}</Empty>
          : <NoChanges agent={agent} review={review} base={base} />
        : (
          <div class="review">
            <FileList nav={nav} />
            {review.rows.value.length > 0
              ? <DiffView nav={nav} />
              : (
                <Empty text="No changed file has that in its path. Press Esc to clear the filter." />
              )}
          </div>
        )}
      {leftOut && !isEmpty && (
        <div class="bar warning" role="status">
          <Icon name="alert" />
          <p>{leftOut}</p>
        </div>
      )}
      {review.isPolled.value && !problem && (
        <div class="bar" role="status">
          <Icon name="alert" />
          <p>
            Pond cannot watch all of this worktree's folders, so it looks every few seconds. A
            change may show late.
          </p>
        </div>
      )}
      {problem && files && !isEmpty && (
        <div class="bar warning" role="alert">
          <Icon name="alert" />
          <p>This may be out of date. {problem}</p>
          {retry}
        </div>
      )}
      <UndoBar edits={review.edits} hasKeyboard={isEmpty} />
      <CommentsBar nav={nav} />
    </>
  );
}

function NoChanges({ agent, review, base }: Props): JSX.Element {
  const [{ kind }, leftOut] = [review.scope.value, review.leftOut.value];
  if (!review.scanned.value) return <Empty text="Reading the changes…" />;
  if (leftOut) return <Empty title="No changes to show" text={leftOut} />;
  if (kind !== "branch") {
    return (
      <Empty text={NOTHING[kind]}>
        <button type="button" class="button" onClick={() => review.showScope({ kind: "branch" })}>
          Show the whole branch
        </button>
      </Empty>
    );
  }
  return (
    <Empty
      art={<Blob agent={agent} size={64} />}
      title={agent.marks?.merged ? "Everything is merged" : "No changes yet"}
      text={`Whatever differs from ${base} shows here as it is written.`}
    >
      <button type="button" class="button" onClick={() => showAgent(agent.id, "claude")}>
        Give the agent a task
      </button>
    </Empty>
  );
}

async function markReviewed({ id }: AgentState): Promise<void> {
  if (await attempt(call("review.done", { id }))) note("Marked as reviewed.");
}

function Toolbar({ agent, review, base }: Props): JSX.Element {
  const { kind } = review.scope.value;
  const files = review.files.value;
  const total = (count: "added" | "removed") => files.reduce((sum, file) => sum + file[count], 0);
  const viewed = files.filter((file) => file.viewed).length;
  return (
    <div class="toolbar">
      <ScopePicker agent={agent} review={review} />
      {review.scanned.value && (
        <p class="clip">
          {plural(files.length, "file")}{" "}
          {kind === "branch" && <span class="faint">against {base}</span>}
        </p>
      )}
      <DiffStat added={total("added")} removed={total("removed")} />
      <span class="spacer" />
      {files.length > 0 && (
        <>
          <span class="meter" aria-hidden="true">
            <span style={{ width: `${100 * viewed / (files.length || 1)}%` }} />
          </span>
          <p class="faint clip">{viewed} of {files.length} viewed</p>
        </>
      )}
      {(kind === "branch" || kind === "unreviewed") && (
        <IconButton
          icon="check"
          label="Mark all as reviewed"
          onClick={() => markReviewed(agent)}
        />
      )}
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
