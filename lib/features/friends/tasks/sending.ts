/** Sends to a group, and says whether the group has it or it still waits. */
import type { Sent } from "../api.ts";
import { refusal } from "../refusals.ts";
import type { Friends } from "./friends.ts";
import { type KnownGroup, waitingIn } from "./group.ts";
import { type TaskPost, toMessage } from "./posts.ts";

/** How long a request waits for the relay before it answers that it is still waiting. */
const CONFIRM_MS = 5000;
const READ_MS = 2000;

/** `make` sees all that was queued before, and throws or returns null to queue nothing. */
export function queue(
  friends: Friends,
  group: string,
  make: (group: KnownGroup) => TaskPost | null,
): Promise<string | null> {
  return friends.sending.run(() => {
    if (friends.group(group).leaving) throw refusal("leaving");
    const post = make(friends.group(group));
    return post && friends.call("post", group, toMessage(post));
  });
}

/** The same, and then rejects if the post came too late to count. */
export async function send(
  friends: Friends,
  group: string,
  make: (group: KnownGroup) => TaskPost,
): Promise<Sent> {
  const id = (await queue(friends, group, make))!;
  const waits = ({ posts }: KnownGroup) => posts.some((post) => post.id === id);
  // Behind a backlog, its event is read after it has left the outbox.
  const isRead = () => friends.effects.has(id);
  if (
    await whileSending(friends, group, waits) && !await friends.news.until(isRead, { ms: READ_MS })
  ) {
    throw refusal("not-sent");
  }
  if (friends.effects.get(id) === false) throw refusal("task-gone");
  return { sent: friends.effects.has(id) };
}

/** Waits a little while the relay is taking what `waits` finds. Resolves to whether it has. */
export async function whileSending(
  friends: Friends,
  id: string,
  waits: (group: KnownGroup) => boolean,
): Promise<boolean> {
  const find = () => friends.view?.groups.find((group) => group.id === id && waits(group));
  const isMoving = () =>
    friends.view?.connection.state === "online" &&
    ["ready", "syncing"].includes(find()?.status ?? "");
  await friends.news.until(() => !isMoving(), { ms: CONFIRM_MS });
  return friends.view !== null && !find();
}

/** `certain` is false if it had been tried, so that the relay may have it already. */
export function withdraw(
  friends: Friends,
  group: string,
  id: string,
): Promise<{ certain: boolean; post: TaskPost | null }> {
  return friends.sending.run(async () => {
    const known = friends.group(group);
    if (!waitingIn(known).some((item) => item.id === id && item.canWithdraw)) {
      throw refusal("not-waiting");
    }
    const { number, post = null } = known.posts.find((post) => post.id === id) ?? {};
    const unsent = number ? { post: number } : id === "leave" ? id : { edit: id };
    return { certain: await friends.call("withdraw", group, unsent), post };
  });
}
