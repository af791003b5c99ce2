import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Group, Task, TaskView } from "../../../lib/features/friends/api.ts";
import { oneLine } from "../../model/words.ts";
import { openMenu } from "../../parts/menu.tsx";
import { Age } from "../../parts/time.tsx";
import { isMe, nameIn, projectOf } from "../model.ts";
import { PersonBlob } from "../person.tsx";
import { awaitingPush, taskActions } from "../task_actions.ts";
import { pick, shownTask } from "../tasks.ts";

/** How many rows of one status are drawn before the user asks for more. */
const PAGE = 25;

export const TASK_STATUSES: Record<Task["status"], string> = {
  open: "Open",
  taken: "Taken",
  done: "Done",
  cancelled: "Cancelled",
};

interface Props {
  group: Group;
  tasks: TaskView[];
}

export function TaskList({ group, tasks }: Props): JSX.Element {
  const sections = Object.entries(TASK_STATUSES)
    .map(([status, title]) => ({ title, tasks: tasks.filter((task) => task.status === status) }))
    .filter(({ tasks }) => tasks.length > 0);
  // The pick is pinned, so that a task which arrives never takes the place of the one being read.
  useLayoutEffect(() => {
    if (!shownTask.value) pick(group.id, sections[0].tasks[0].number);
  }, [shownTask.value]);

  return (
    <div class="task-list" onKeyDown={moveWithArrows}>
      {sections.map((section) => <Section key={section.title} group={group} {...section} />)}
    </div>
  );
}

function moveWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...document.querySelectorAll<HTMLElement>(".task-row")];
  const next = rows[rows.findIndex((row) => row.hasAttribute("aria-current")) + step];
  next?.focus();
  next?.click();
}

function Section({ group, title, tasks }: Props & { title: string }): JSX.Element {
  const room = useSignal(PAGE);
  const shown = tasks.filter((task, i) => i < room.value || task === shownTask.value);
  const hidden = tasks.length - shown.length;
  return (
    <section aria-label={title}>
      <h2>
        {title} <span class="faint">{tasks.length}</span>
      </h2>
      {shown.map((task) => <Row key={task.number} group={group} task={task} />)}
      {hidden > 0 && (
        <button type="button" class="button quiet" onClick={() => room.value += PAGE}>
          Show {Math.min(PAGE, hidden)} more
        </button>
      )}
    </section>
  );
}

function Row({ group, task }: { group: Group; task: TaskView }): JSX.Element {
  const row = useRef<HTMLButtonElement>(null);
  const isCurrent = task === shownTask.value;
  const { author, taker } = task;
  const report = task.summary ?? task.progress;
  useLayoutEffect(() => {
    if (isCurrent) row.current!.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);

  const onContextMenu = (event: MouseEvent) => {
    pick(group.id, task.number);
    const actions = taskActions(group, task);
    if (actions.length > 0) openMenu(event, actions);
  };

  return (
    <button
      ref={row}
      type="button"
      class="task-row"
      aria-current={isCurrent || undefined}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => pick(group.id, task.number)}
      onContextMenu={onContextMenu}
    >
      <PersonBlob id={taker ?? author} size={24} asleep={task.status === "cancelled"} />
      <b class="clip">{oneLine(task.title)}</b>
      <Age since={task.postedAt} />
      <span class="clip faint">
        {nameIn(group, author)}
        {taker && ` → ${isMe(taker) ? "you" : nameIn(group, taker)}`} ·{" "}
        {oneLine(projectOf(group, task)?.name ?? task.project)}
      </span>
      {task.waiting
        ? <span class="clip attention">Not sent yet: {oneLine(task.waiting.text)}</span>
        : awaitingPush(group, task)
        ? <span class="clip attention">Waits for your push</span>
        : report && <span class="clip muted">{oneLine(report.split("\n", 1)[0])}</span>}
    </button>
  );
}
