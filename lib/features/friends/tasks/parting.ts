import type { Asker } from "../../../core/sheets/sheets.ts";
import { isRefusal, refusal } from "../refusals.ts";
import { askWhile } from "./ask_while.ts";
import type { TaskHost } from "./host.ts";
import { blockQuestion, removeFriendQuestion } from "./people_questions.ts";
import { endAuto } from "./take_mode.ts";
import { barBlocked, keepUp } from "./upkeep.ts";

/** Removes a friend or blocks someone, after a sheet, and ends all that was granted to them. */
export async function part(
  host: TaskHost,
  id: string,
  { how, asker }: { how: "remove" | "block"; asker: Asker },
): Promise<void> {
  const { friends } = host;
  const shared = () =>
    (friends.view?.groups ?? []).filter(({ members, edits, leaving }) =>
      !leaving && members.some((member) => member.id === id) &&
      !edits.some(({ remove }) => remove === id)
    );
  const check = () =>
    how === "block" && shared()[0]?.members.find((member) => member.id === id) ||
    friends.friend(id);
  const own = shared().filter(({ admin }) => admin === friends.me);
  const names = {
    own: own.map(({ name }) => name),
    others: shared().filter((group) => !own.includes(group)).map(({ name }) => name),
  };
  const question = (how === "block" ? blockQuestion : removeFriendQuestion)(check(), names);
  const grant = await askWhile(host, question, { asker, check });

  const books = shared().map(({ id }) => ({
    id,
    tasks: friends.book.of(id),
    seen: friends.book.reach(id),
  }));
  await friends.choices.change(({ groups }) => {
    for (const rules of Object.values(groups)) {
      Object.assign(rules, endAuto(rules, ({ member }) => member === id));
    }
  }, { isSafer: true });
  // Upkeep would bar them too, but from a later moment than the owner's click.
  const done = friends.sending.run(() => friends.call(how, id)).catch((error) => {
    const isLocked = isRefusal(error, "keyring-unavailable", "friends-keyring");
    throw isLocked ? refusal(`keyring-${how}`) : error;
  });
  await Promise.all([done, ...books.map((book) => barBlocked(friends, book.id, book))]);
  for (const group of grant === "everywhere" ? own : []) {
    if (shared().some(({ id }) => id === group.id)) {
      await friends.call("removeMember", group.id, id);
    }
  }
  await keepUp(host);
}
