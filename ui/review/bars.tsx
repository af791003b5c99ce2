/** What shows under the diff. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showAgent } from "../model/navigation.ts";
import { oneLine, plural } from "../model/words.ts";
import { Chord } from "../parts/chord.tsx";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import type { DiffNavigator } from "./diff_navigator.ts";
import type { Edits } from "./edits.ts";

/** With `hasKeyboard`, no diff is left to take the key that undoes. */
export function UndoBar(
  { edits, hasKeyboard }: { edits: Edits; hasKeyboard: boolean },
): JSX.Element | null {
  const undo = useRef<HTMLButtonElement>(null);
  const last = edits.discarded.value.at(-1);
  useLayoutEffect(() => {
    if (hasKeyboard && document.activeElement === document.body) undo.current?.focus();
  }, [hasKeyboard, last]);
  if (!last) return null;
  return (
    <div class="bar" onKeyDown={({ key }) => key === "u" && edits.undo()}>
      <Icon name="trash" />
      <p role="status">
        Discarded {last.isHunk ? "one change in" : "the changes to"} {oneLine(last.path)}
      </p>
      <button type="button" class="button" ref={undo} onClick={() => edits.undo()}>Undo</button>
      <IconButton icon="close" label="Dismiss" onClick={() => edits.discarded.value = []} />
    </div>
  );
}

export function CommentsBar({ nav }: { nav: DiffNavigator }): JSX.Element | null {
  const { comments, agent } = nav.review;
  const unsent = comments.unsent.value;
  const [offered, sent] = [comments.inState("offered"), comments.inState("sent")];
  const failure = comments.failure.value;
  const counts = [
    unsent > 0 && `${plural(unsent, "comment")} not sent yet`,
    offered.length > 0 && `${plural(offered.length, "comment")} from others`,
    sent.length > 0 && `${plural(sent.length, "sent comment")} to check`,
  ].filter(Boolean);
  if (counts.length === 0) return null;
  const quiet = (label: string, run: () => unknown) => (
    <button type="button" class="button quiet" onClick={run}>{label}</button>
  );
  return (
    <div class={failure ? "bar failed" : "bar"}>
      <Icon name={failure ? "alert" : "message"} />
      <p role="status">{failure ?? counts.join(", ")}</p>
      {failure
        ? quiet("Show the agent", () => showAgent(agent, "claude"))
        : quiet("Next comment", () => nav.nextComment())}
      {offered.length > 1 && quiet("Add all to review", () => comments.mark(offered, "chosen"))}
      {sent.length > 1 && unsent === 0 && quiet("Resolve all", () => comments.mark(sent, "closed"))}
      {unsent > 0 && (
        <button
          type="button"
          class="button primary"
          aria-disabled={comments.sending.value}
          onClick={() => comments.send()}
        >
          <Icon name="send" /> {comments.sending.value ? "Sending…" : "Send to the agent"}
          <Chord of="Enter" />
        </button>
      )}
    </div>
  );
}
