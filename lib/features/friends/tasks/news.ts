/** Tells the owner of notes, and of new tasks to take. A group has one notification at most. */
import { Coalesced } from "../../../base/async/coalesced.ts";
import { logFault } from "../../../base/log.ts";
import { brief } from "../../../base/text/last_sentence.ts";
import { visible } from "../../../base/text/visible.ts";
import type { TaskView } from "../api.ts";
import { groupSubject, NOTES_SUBJECT, taskKey } from "../news_keys.ts";
import type { TaskHost } from "./host.ts";
import { taskViews } from "./views.ts";

const REST_MS = 200;

const oneLine = (text: string) => visible(brief(text));

export function runNews(host: TaskHost): void {
  const { changes, clock, friends, notifications } = host;
  /** By group: its tasks' numbers so far, and the task that has its notification. */
  const known = new Map<string, { numbers: Set<number>; announced?: TaskView }>();
  let knownNotes: Set<string> | null = null;
  let revision: number | undefined;

  function followTasks(): void {
    const groups = friends.view?.groups ?? [];
    for (const [id, { announced }] of known) {
      if (groups.some((group) => group.id === id)) continue;
      if (announced) notifications.withdraw(taskKey(announced));
      known.delete(id);
    }
    for (const { id, name, members, leaving } of groups) {
      const tasks = taskViews(host, id);
      const toTake = tasks.filter(({ status, author, mode, waiting }) =>
        status === "open" && author !== friends.me && mode === "ask" && !waiting && !leaving
      );
      const before = known.get(id);
      let announced = toTake.find(({ number }) => number === before?.announced?.number);
      if (before?.announced && !announced) notifications.withdraw(taskKey(before.announced));
      const fresh = before && toTake.find(({ number }) => !before.numbers.has(number));
      if (fresh && !(announced && notifications.isOut(taskKey(announced)))) {
        announced = fresh;
        const author = members.find(({ id }) => id === fresh.author)?.name ?? "A former member";
        notifications.show({
          key: taskKey(fresh),
          title: `A task to take in ${oneLine(name)}`,
          body: `${oneLine(author)}: ${oneLine(fresh.title)}`,
        }, groupSubject(id));
      }
      known.set(id, { numbers: new Set(tasks.map(({ number }) => number)), announced });
    }
  }

  /** The newest note has a notification, until it is dismissed. */
  function followNotes(): void {
    const { notes } = friends.choices.now;
    if (notes.length === 0) notifications.withdraw(NOTES_SUBJECT);
    else if (knownNotes && !knownNotes.has(notes[0].id)) {
      notifications.show({ key: NOTES_SUBJECT, title: "Friends", body: oneLine(notes[0].text) });
    }
    knownNotes = new Set(notes.map(({ id }) => id));
  }

  const looks = new Coalesced(
    () => Promise.try(followTasks).catch((error) => logFault("news of tasks", error)),
    { clock, restMs: REST_MS },
  );
  changes.listen(() => {
    if (friends.view) followNotes();
    if (revision !== (revision = friends.view ? friends.revision : undefined)) looks.request();
  });
}
