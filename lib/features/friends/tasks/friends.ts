/** Friends in the daemon: follows the service, and keeps its people, groups and tasks at hand. */
import type { Duplex } from "node:stream";
import { Changes } from "../../../base/async/changes.ts";
import { Coalesced } from "../../../base/async/coalesced.ts";
import { Queue } from "../../../base/async/queue.ts";
import { logFault } from "../../../base/log.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Needs } from "../../../core/feature.ts";
import type { ArgsOf, ResultOf } from "../../../protocol/channel.ts";
import type { FriendsState, Task, Work } from "../api.ts";
import { refusal } from "../refusals.ts";
import { EVENT_PAGE } from "../service/limits.ts";
import type { ClientView, ServiceMethods } from "../service/service_api.ts";
import type { FriendInfo, FriendsEvent, GroupInfo } from "../service/types.ts";
import { type Outcome, TaskBook, type TaskName } from "./book.ts";
import { findClones, linkedProjects } from "./clones.ts";
import { followEvents } from "./follow_events.ts";
import type { KnownGroup, UnsentPost } from "./group.ts";
import { toldTheGroup, unsentSummary } from "./notes.ts";
import { fromMessage } from "./posts.ts";
import { SealedChoices } from "./record.ts";
import { type Service, ServiceSlot } from "./service_slot.ts";

type View = Omit<ClientView, "groups"> & { groups: KnownGroup[] };

const REST_MS = 20;
const PROBLEMS_KEPT = 20;
const EFFECTS_KEPT = 200;

interface FriendsHost
  extends Needs<["changes", "clock", "database", "feed", "home", "projects", "store"]> {
  launch(): Promise<Duplex>;
}

export class Friends {
  readonly choices: SealedChoices;
  /** Notified after each round of news from the service, and after each change of a choice. */
  readonly news = new Changes();
  problems: FriendsState["problems"] = [];
  /** The user's projects, by key, as last looked up. */
  clones = new Map<string, string>();
  revision = 0;
  /** For each group, why Auto's last start failed, and when it tries again. */
  readonly autoTrouble = new Map<string, { wait: string; until: number }>();
  /** For each agent of a finished task, as last looked up. */
  readonly work = new Map<string, Work>();
  /** By id, whether each of this Pond's latest posts changed anything once it was in the log. */
  readonly effects = new Map<string, boolean>();
  /** A look at what waits to be sent, and the post that follows from it, take one turn. */
  readonly sending = new Queue();
  onAsking: (friend: string) => void = () => {};
  readonly slot: ServiceSlot;
  #view: View | null = null;
  #book?: { key: string; book: TaskBook };
  #rounds: Coalesced;
  #clonesOf = "";
  #isTurningOn = false;

  constructor(private host: FriendsHost) {
    const { store, clock, home, launch, changes } = host;
    this.choices = new SealedChoices(store, () => this.announce());
    this.#rounds = new Coalesced(() => this.#catchUp(), { clock, restMs: REST_MS });
    this.slot = new ServiceSlot({
      store,
      clock,
      path: home.friends,
      launch,
      onStart: async (service) => {
        const { on, relay, secret } = this.choices.now;
        if (on) await service.call("connect", [{ address: relay!, secret }]);
      },
      onChange: () => this.#rounds.request(),
    });
    changes.listen(() => this.#follow());
  }

  /** Null from the moment that Friends is off, which a load of the settings can bring about. */
  get view(): View | null {
    return this.choices.now.on ? this.#view : null;
  }

  /** Whether there are sealed settings that the keyring keeps shut, so that it may be on or off. */
  get needsKeyring(): boolean {
    const { isKnown, hasFile, state } = this.host.store;
    return !isKnown && hasFile && state !== "newer";
  }

  #off(): Refusal {
    return refusal(this.needsKeyring ? "friends-keyring" : "friends-off");
  }

  get me(): string {
    if (!this.view) throw this.#off();
    return this.view.id;
  }

  get book(): TaskBook {
    const { on, taskKey: key, taskDigest } = this.choices.now;
    if (!on) throw this.#off();
    if (this.#book?.key !== key) {
      this.#book = {
        key,
        book: new TaskBook(this.host.database, Uint8Array.fromBase64(key), taskDigest),
      };
    }
    return this.#book.book;
  }

  /** Calls the client, and resolves once `view` shows what that changed. */
  async call<Name extends Exclude<keyof ServiceMethods, "open">>(
    method: Name,
    ...args: ArgsOf<ServiceMethods[Name]> & unknown[]
  ): Promise<ResultOf<ServiceMethods[Name]>> {
    if (!this.choices.now.on) throw this.#off();
    const result = await (await this.slot.get()).call(method, args);
    await this.#rounds.request();
    return result;
  }

  /** Waits for the first view after a start, unless Friends is off. */
  async ready(): Promise<void> {
    if (this.choices.now.on && !this.view) await this.call("view").catch(() => {});
  }

  friend(id: string): FriendInfo {
    const found = this.view?.friends.find((friend) => friend.id === id);
    if (!found) throw this.view ? refusal("no-such-friend") : this.#off();
    return found;
  }

  group(id: string): KnownGroup {
    const found = this.view?.groups.find((group) => group.id === id);
    if (!found) throw this.view ? refusal("no-such-group") : this.#off();
    return found;
  }

  /** The tasks as the owner is shown them. A blocked member's words stay in the book, unseen. */
  tasks(group: string): Task[] {
    const isBlocked = (person: string | null) => this.view?.blocked.some(({ id }) => id === person);
    return this.book.of(group).filter(({ author }) => !isBlocked(author)).map((task) =>
      isBlocked(task.taker) ? { ...task, progress: null, summary: null, result: null } : task
    );
  }

  task({ group, number }: TaskName): Task {
    const found = this.tasks(group).find((task) => task.number === number);
    if (!found) throw refusal("no-such-task");
    return found;
  }

  isReady(group: KnownGroup): boolean {
    return group.status === "ready" && this.view?.connection.state === "online";
  }

  async cloneOf(project: string): Promise<string> {
    this.clones = await findClones(this.host.projects);
    const repo = this.clones.get(project);
    if (!repo) throw refusal("no-clone");
    return repo;
  }

  async turnOn(
    { name, relay, secret, moved }: {
      name: string;
      relay: string;
      secret?: string;
      moved?: boolean;
    },
  ): Promise<void> {
    if (!this.host.store.canSave && this.host.store.state !== "newer") {
      throw refusal("friends-keyring");
    }
    const last = this.choices.now;
    // A secret is for one relay, and is not shown to another.
    secret ??= relay === last.relay || moved ? last.secret : undefined;
    this.#isTurningOn = true;
    try {
      const service = await this.slot.get();
      await service.call("setName", [name]);
      await service.call("connect", [{ address: relay, secret, moved }]);
      await this.choices.change((choices) => {
        choices.taskKey ||= crypto.getRandomValues(new Uint8Array(32)).toBase64();
        Object.assign(choices, { on: true, relay, secret });
      });
    } finally {
      this.#isTurningOn = false;
      this.#follow();
    }
    await this.#rounds.request();
  }

  /** Starts or ends the service to match the sealed choice, which a keyring may only now reveal. */
  #follow(): void {
    const { on } = this.choices.now;
    if (on && !this.slot.isWanted) this.slot.get();
    if (on && this.#clonesOf !== String(this.host.projects.repos)) this.#renewClones();
    if (on || this.#isTurningOn) return;
    this.slot.stop();
    this.#view = null;
  }

  async #renewClones(): Promise<void> {
    this.#clonesOf = String(this.host.projects.repos);
    this.clones = await findClones(this.host.projects);
    this.host.changes.notify();
  }

  async #catchUp(): Promise<void> {
    try {
      if (this.choices.now.on && !this.slot.problem) await this.#takeNews(await this.slot.get());
    } catch (error) {
      if (!(error instanceof Refusal)) logFault("following Friends", error);
    }
    this.announce();
  }

  async #takeNews(service: Service): Promise<void> {
    // The view is asked for first, so that no group looks ready while events for it are unread.
    const view = await service.call("view", []);
    const events = await service.call("events", []);
    const mayBeMore = events.length === EVENT_PAGE;
    const groups = [];
    for (const { settings, ...group } of view.groups) {
      groups.push({
        ...group,
        status: mayBeMore && group.status === "ready" ? "syncing" : group.status,
        projects: linkedProjects(settings),
        posts: await this.#unsentPosts(service, group),
      });
    }
    if (events.length > 0) await this.#takeEvents(service, events, { me: view.id, groups });
    if (!this.choices.now.on) return;
    this.#view = { ...view, groups };
    for (const event of events) this.#notice(event);
  }

  async #unsentPosts(
    service: Service,
    { id, posts }: Pick<GroupInfo, "id" | "posts">,
  ): Promise<UnsentPost[]> {
    const known = this.view?.groups.find((group) => group.id === id)?.posts ?? [];
    const read = async (number: number) => {
      const message = await service.call("unsentPost", [id, number]);
      const post = message && fromMessage(message);
      return post ? [{ number, id: message.id, post }] : [];
    };
    const all = posts.map((number) => known.find((post) => post.number === number) ?? read(number));
    return (await Promise.all(all)).flat();
  }

  async #takeEvents(
    service: Service,
    events: FriendsEvent[],
    { me, groups }: { me: string; groups: KnownGroup[] },
  ): Promise<void> {
    const now = this.host.clock.now();
    const outcomes = this.book.apply(events, now);
    const { digest } = this.book;
    const notes = await this.choices.change((choices) => {
      choices.taskDigest = digest;
      return followEvents(choices, { events, outcomes, groups, me, now });
    });
    for (const { task, text } of notes) this.host.feed.add(this.#agentOf(task), "status", text);
    for (const outcome of outcomes) this.#noteOwn(outcome, me);
    await service.call("acknowledge", [events.at(-1)!.number]);
  }

  #noteOwn(outcome: Outcome, me: string): void {
    const { event, after } = outcome;
    if (event.type !== "post" || event.author !== me) return;
    this.effects.set(event.id, after !== undefined);
    if (this.effects.size > EFFECTS_KEPT) this.effects.delete(this.effects.keys().next().value!);
    const told = after ? toldTheGroup(outcome) : unsentSummary(outcome.post);
    if (told) this.host.feed.add(this.#agentOf(after), "progress", told);
  }

  #agentOf(task?: TaskName | null): string | null {
    return this.choices.now.taskAgents.findLast(({ group, number }) =>
      group === task?.group && number === task.number
    )?.agent ?? null;
  }

  #notice(event: FriendsEvent): void {
    if (event.type === "friend-asking") this.onAsking(event.friend);
    if (event.type !== "problem") return;
    const { problem, friend, group } = event;
    const at = new Date(this.host.clock.now()).toISOString();
    this.problems = [{ problem, friend, group, at }, ...this.problems].slice(0, PROBLEMS_KEPT);
  }

  /** Tells the window, and all who wait for news, that something has changed. */
  announce(): void {
    this.revision++;
    this.host.changes.notify();
    this.news.notify();
  }
}
