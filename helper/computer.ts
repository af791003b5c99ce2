import type { Clock } from "../lib/base/async/clock.ts";
import type { Refusal } from "../lib/base/refusal.ts";
import type { Driver } from "../lib/features/computer/link.ts";
import { refusal } from "../lib/features/computer/refusals.ts";
import { Bursts } from "./bursts.ts";
import type { Desktop } from "./desktop/desktop.ts";
import type { Link } from "./link.ts";
import { Foreground } from "./locks/foreground.ts";
import { Leases } from "./locks/leases.ts";
import { Takeover } from "./locks/takeover.ts";
import { Turns } from "./locks/turns.ts";
import { Session } from "./session.ts";

/** Only for how soon the window shows a stop: the user's input is also read before each event. */
const WATCH_MS = 20;

/** The desktop, and all that the agents on it share. */
export class Computer {
  readonly leases: Leases;
  readonly lane: Turns;
  readonly foreground: Foreground;
  readonly takeover: Takeover;
  readonly bursts: Bursts;
  #sessions = new Map<string, { session: Session; clients: Set<unknown> }>();
  #cancelWatch: (() => void) | null = null;

  constructor(readonly desktop: Desktop, readonly link: Link, readonly clock: Clock) {
    this.leases = new Leases(clock);
    this.lane = new Turns(clock);
    this.takeover = new Takeover({
      clock,
      userInput: () => desktop.userInput(),
      stop: (whom) => {
        for (const one of whom === "all" ? this.#granted : this.bursts.sessions) this.#stop(one);
      },
    });
    this.foreground = new Foreground(desktop, this.takeover, clock);
    this.bursts = new Bursts({
      clock,
      desktop,
      link,
      onChange: () => this.watchUser(),
      onEnd: (session) => {
        this.leases.release(session);
        // If the foreground stays busy, the turns that keep it so give the focus back.
        this.foreground.release(session).catch(() => {});
      },
      onStop: (session) => this.#stop(session),
    });
  }

  /** The driver's session, which lasts until `leave` has been called for each of its clients. */
  join(driver: Driver, client: unknown): Session {
    const entry = this.#sessions.get(driver.session) ??
      { session: new Session(driver), clients: new Set() };
    this.#sessions.set(driver.session, entry);
    entry.clients.add(client);
    return entry.session;
  }

  leave(client: unknown): void {
    for (const [id, { session, clients }] of this.#sessions) {
      if (!clients.delete(client) || clients.size > 0) continue;
      this.#sessions.delete(id);
      this.#end(session, refusal("computer-cancelled"));
    }
  }

  /** Ends every call, and resolves once each has let go of the pointer and the foreground. */
  async shutDown(why: Refusal): Promise<void> {
    const sessions = [...this.#sessions.values()].map(({ session }) => session);
    for (const session of sessions) this.#end(session, why);
    await Promise.all(sessions.map(({ queue }) => queue.run(() => {})));
    this.desktop.close();
  }

  /** Call it when grants change. The user is watched only while some agent has one. */
  watchUser(): void {
    const isNeeded = this.#granted.length > 0;
    this.desktop.takeKeys({ escape: this.bursts.sessions.length > 0, controlEscape: isNeeded });
    if (isNeeded === Boolean(this.#cancelWatch)) return;
    this.#cancelWatch?.();
    this.#cancelWatch = null;
    if (!isNeeded) return;
    // What the user did before any agent had access stops and pauses nobody.
    this.desktop.userInput();
    const watch = () => {
      this.#cancelWatch = this.clock.after(WATCH_MS, () => (watch(), this.takeover.check()));
    };
    watch();
  }

  get #granted(): Session[] {
    return [...this.#sessions.values()].map(({ session }) => session)
      .filter(({ grants }) => grants.size > 0);
  }

  #stop(session: Session): void {
    const text = "You stopped its computer use.";
    this.link.tell("note", { agent: session.driver.agent, kind: "refusal", text });
    this.#end(session, refusal("computer-stopped"));
  }

  #end(session: Session, why: Refusal): void {
    session.stop(why);
    this.bursts.end(session);
    this.watchUser();
  }
}
