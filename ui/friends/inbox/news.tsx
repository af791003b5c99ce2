/** The lists above the tasks: what others did, and what waits to be sent. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Group, Note } from "../../../lib/features/friends/api.ts";
import { call } from "../../link/daemon.ts";
import { attempt } from "../../model/toasts.ts";
import { oneLine } from "../../model/words.ts";
import { IconButton } from "../../parts/icon_button.tsx";
import { Age } from "../../parts/time.tsx";
import { ActionButton } from "../action_button.tsx";
import { friends } from "../model.ts";
import { findTask, pick } from "../tasks.ts";
import { withdrawAction } from "../unsent.ts";

const MOMENT_MS = 700;

const dismiss = (id?: string) => attempt(call("friends.dismiss", { id }));

export function Notes(): JSX.Element | null {
  const { notes } = friends.value;
  if (notes.length === 0) return null;
  return (
    <section class="inbox-list" aria-label="News">
      <header>
        <h2 class="spacer">News</h2>
        {notes.length > 1 && (
          <button type="button" class="button quiet" onClick={() => dismiss()}>Dismiss all</button>
        )}
      </header>
      <ul>{notes.map((note) => <NoteRow key={note.id} note={note} />)}</ul>
    </section>
  );
}

function NoteRow({ note }: { note: Note }): JSX.Element {
  const task = note.task && findTask(note.task);
  return (
    <li>
      <p class="spacer">
        {oneLine(note.text)} {task && <span class="faint">“{oneLine(task.title)}”</span>}
      </p>
      <Age since={note.at} />
      {task && (
        <button
          type="button"
          class="button quiet"
          onClick={() => pick(task.group, task.number)}
        >
          Show
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => dismiss(note.id)} />
    </li>
  );
}

/** While all is well a post is sent at once, so the list shows only after a moment. */
export function UnsentList({ group }: { group: Group }): JSX.Element | null {
  const isShown = useSignal(false);
  const waits = group.waiting.length > 0;
  useEffect(() => {
    isShown.value = false;
    const timer = waits ? setTimeout(() => isShown.value = true, MOMENT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [waits]);
  if (!waits || !isShown.value) return null;
  return (
    <section class="inbox-list" aria-label="Waiting to be sent">
      <header>
        <h2>Waiting to be sent</h2>
      </header>
      <ul>
        {group.waiting.map((item) => {
          const task = item.task && findTask({ group: group.id, number: item.task });
          return (
            <li key={item.id}>
              <p class="spacer clip">
                {oneLine(item.text)} {task && <span class="faint">“{oneLine(task.title)}”</span>}
              </p>
              {item.canWithdraw && (
                <ActionButton action={withdrawAction(group, item)} look="quiet" inRow />
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
