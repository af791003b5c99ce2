/** Friends in the daemon: follows the service, and keeps its people, groups and tasks at hand. */
import type { Duplex } from "node:stream";
import { Changes } from "../../../base/async/changes.ts";
import { Coalesced } from "../../../base/async/coalesced.ts";
import { logFault } from "../../../base/log.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Needs } from "../../../core/feature.ts";
import type { ArgsOf, ResultOf } from "../../../protocol/channel.ts";
import type { FriendsState, LinkedProject, Task } from "../api.ts";
import { refusal } from "../refusals.ts";
import { EVENT_PAGE } from "../service/limits.ts";
import type { ClientView, ServiceMethods } from "../service/service_api.ts";
import type { FriendInfo, FriendsEvent, GroupInfo } from "../service/types.ts";
import { TaskBook } from "./book.ts";
import { findClones, linkedProjects } from "./clones.ts";
import { type TaskPost, toMessage } from "./posts.ts";
import { SealedChoices } from "./record.ts";
import { type Service, ServiceSlot } from "./service_slot.ts";

const REST_MS = 20;
const PROBLEMS_KEPT = 20;

export type KnownGroup = Omit<GroupInfo, "settings"> & { projects: LinkedProject[] };

interface FriendsHost extends Needs<["changes", "clock", "database", "home", "projects", "store"]> {
  launch(): Promise<Duplex>;
}

export class Friends {
  readonly choices: SealedChoices;
  /** Notified after each round of news from the service, and after each change of a choice. */
  readonly news = new Changes();
  view: (Omit<ClientView, "groups"> & { groups: KnownGroup[] }) | null = null;
  problems: FriendsState["problems"] = [];
  /** The user's projects, by key, as last looked up. */
  clones = new Map<string, string>();
  revision = 0;
  /** For each group, why Auto's last start failed, and when it tries again. */
  readonly autoTrouble = new Map<string, { wait: string; until: number }>();
  onAsking: (friend: string) => void = () => {};
  readonly slot: ServiceSlot;
  #book?: { key: string; book: TaskBook };
  #rounds: Coalesced;
  #clonesOf = "";
  #isTurningOn = false;

  constructor(private host: FriendsHost) {
    const { store, clock, home, launch, changes } = host;
    this.choices = new SealedChoices(store, () => this.#announce());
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

  get me(): string {
    if (!this.view) throw refusal("friends-off");
    return this.view.id;
  }

  get book(): TaskBook {
    const { on, taskKey: key, taskDigest } = this.choices.now;
    if (!on) throw refusal("friends-off");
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
    if (!this.choices.now.on) throw refusal("friends-off");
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
    if (!found) throw refusal(this.view ? "no-such-friend" : "friends-off");
    return found;
  }

  group(id: string): KnownGroup {
    const found = this.view?.groups.find((group) => group.id === id);
    if (!found) throw refusal(this.view ? "no-such-group" : "friends-off");
    return found;
  }

  /** The tasks that the owner is shown. A blocked member's stay in the book, so that members agree. */
  tasks(group: string): Task[] {
    const isBlocked = (author: string) => this.view?.blocked.some(({ id }) => id === author);
    return this.book.of(group).filter(({ author, taker }) =>
      !isBlocked(author) || taker === this.me
    );
  }

  isReady(group: KnownGroup): boolean {
    return group.status === "ready" && this.view?.connection.state === "online";
  }

  async post(group: string, post: TaskPost): Promise<void> {
    await this.call("post", group, toMessage(post));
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
    this.view = null;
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
    this.#announce();
  }

  async #takeNews(service: Service): Promise<void> {
    // The view is asked for first, so that no group looks ready while events for it are unread.
    const view = await service.call("view", []);
    const events = await service.call("events", []);
    if (events.length > 0) {
      this.book.apply(events, this.host.clock.now());
      if (events.some(({ type }) => type === "group-changed")) await this.#dropOrphans(service);
      const { digest } = this.book;
      await this.choices.change((choices) => choices.taskDigest = digest);
      await service.call("acknowledge", [events.at(-1)!.number]);
    }
    if (!this.choices.now.on) return;
    const mayBeMore = events.length === EVENT_PAGE;
    const groups = view.groups.map(({ settings, ...group }) => ({
      ...group,
      status: mayBeMore && group.status === "ready" ? "syncing" : group.status,
      projects: linkedProjects(settings),
    }));
    this.view = { ...view, groups };
    for (const event of events) this.#notice(event);
  }

  /** The rosters are asked for anew, so that they are no older than any task in the book. */
  async #dropOrphans(service: Service): Promise<void> {
    const { id: me, groups } = await service.call("view", []);
    for (const { id, members } of groups) {
      this.book.keepOnly(id, { members: members.map(({ id }) => id), me });
    }
  }

  #notice(event: FriendsEvent): void {
    if (event.type === "friend-asking") this.onAsking(event.friend);
    if (event.type !== "problem") return;
    const { problem, friend, group } = event;
    const at = new Date(this.host.clock.now()).toISOString();
    this.problems = [{ problem, friend, group, at }, ...this.problems].slice(0, PROBLEMS_KEPT);
  }

  #announce(): void {
    this.revision++;
    this.host.changes.notify();
    this.news.notify();
  }
}
