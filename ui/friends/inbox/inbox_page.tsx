import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Group } from "../../../lib/features/friends/api.ts";
import { show } from "../../model/navigation.ts";
import { oneLine } from "../../model/words.ts";
import { Empty } from "../../parts/empty.tsx";
import { IconButton } from "../../parts/icon_button.tsx";
import { usePageFocus } from "../../parts/use_page_focus.ts";
import { ActionButton } from "../action_button.tsx";
import { NEW_GROUP, postAction, settingsAction } from "../group_actions.ts";
import { cards, friends, isMe, NEEDS_KEYRING } from "../model.ts";
import { COPY_INVITE } from "../people_actions.ts";
import { PersonBlob } from "../person.tsx";
import { pick, readTasks, shownGroup, shownTask, tasks, tasksFailure } from "../tasks.ts";
import { InboxBars } from "./bars.tsx";
import { Notes, UnsentList } from "./news.tsx";
import { PostCard } from "./post_card.tsx";
import { TaskDetail } from "./task_detail.tsx";
import { TaskList } from "./task_list.tsx";

export function InboxPage(): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  const group = shownGroup.value;
  usePageFocus(() => {
    if (!body.current || body.current.contains(document.activeElement)) return;
    (body.current.querySelector<HTMLElement>(".task-row[tabindex='0']") ?? body.current).focus();
  });

  return (
    <>
      <header class="page-header">
        <h1 class="spacer">Inbox</h1>
        {friends.value.me && <ActionButton action={NEW_GROUP} look="quiet" />}
        {!!group?.projects.length && !group.leaving && <ActionButton action={postAction(group)} />}
      </header>
      {cards.value.length > 0 && (
        <div class="post-cards">
          {cards.value.map((sheet) => <PostCard key={sheet.id} sheet={sheet} />)}
        </div>
      )}
      <Notes />
      {group && <GroupStrip shown={group} />}
      <InboxBars group={group} />
      {group && <UnsentList key={`unsent ${group.id}`} group={group} />}
      <div class="inbox" ref={body} tabIndex={-1}>
        {group ? <GroupTasks key={group.id} group={group} /> : <NoGroup />}
      </div>
    </>
  );
}

function GroupStrip({ shown }: { shown: Group }): JSX.Element {
  const settings = settingsAction(shown);
  return (
    <div class="group-strip">
      <div class="group-tabs" role="group" aria-label="Groups">
        {friends.value.groups.map(({ id, name, toTake }) => (
          <button
            key={id}
            type="button"
            class="tab"
            aria-pressed={id === shown.id}
            onClick={() => pick(id)}
          >
            <span class="clip">{oneLine(name)}</span>
            {toTake > 0 && (
              <span class="tab-count">
                {toTake}
                <span class="spoken">to take</span>
              </span>
            )}
          </button>
        ))}
      </div>
      <IconButton icon="sliders" label={settings.short} onClick={settings.run} />
    </div>
  );
}

function NoGroup(): JSX.Element {
  const { on, needsKeyring, me } = friends.value;
  if (needsKeyring) return <Empty {...NEEDS_KEYRING} />;
  if (!me) {
    return (
      <Empty
        title={on ? "Starting Friends…" : "Friends is off"}
        text={on ? "If this stays, its settings say why." : "Turn it on to share tasks."}
      >
        <button type="button" class="button" onClick={() => show({ kind: "friends" })}>
          Settings › Friends
        </button>
      </Empty>
    );
  }
  return (
    <Empty
      art={<PersonBlob id={me.id} size={56} />}
      title="No groups yet"
      text="Tasks are shared in a group. Make one and add your friends, or ask a friend to add you to theirs."
    >
      <div class="buttons">
        <ActionButton action={NEW_GROUP} look="primary" />
        <ActionButton action={COPY_INVITE} />
      </div>
    </Empty>
  );
}

function GroupTasks({ group }: { group: Group }): JSX.Element {
  const own = tasks.value?.filter((task) => task.group === group.id);
  const task = shownTask.value;
  if (tasksFailure.value) {
    return (
      <Empty title="The tasks could not be read" text={tasksFailure.value}>
        <button type="button" class="button" onClick={readTasks}>Try again</button>
      </Empty>
    );
  }
  if (!own) return <Empty text="Reading the tasks… If this stays, see Settings › Friends." />;
  if (own.length === 0) return <NoTasks group={group} />;
  return (
    <>
      <TaskList group={group} tasks={own} />
      {task
        ? <TaskDetail key={task.number} group={group} task={task} />
        : <Empty text="Pick a task to read it." />}
    </>
  );
}

function NoTasks({ group }: { group: Group }): JSX.Element {
  const art = (
    <div class="member-blobs">
      {group.members.slice(0, 5).map(({ id }) => <PersonBlob key={id} id={id} size={44} />)}
    </div>
  );
  const lacks = [
    ...group.members.length === 1 ? ["add a friend"] : [],
    ...group.projects.length === 0 ? ["link a project"] : [],
  ].join(" and ");
  if (lacks) {
    const text = isMe(group.admin)
      ? `To share tasks, ${lacks} in the group's settings.`
      : `Ask the group's admin to ${lacks}.`;
    return (
      <Empty art={art} title="No tasks yet" text={text}>
        <ActionButton action={settingsAction(group)} look="primary" />
      </Empty>
    );
  }
  return (
    <Empty
      art={art}
      title="No tasks yet"
      text="Post one, and any member can take it with an agent of their own."
    >
      <ActionButton action={postAction(group)} look="primary" />
    </Empty>
  );
}
