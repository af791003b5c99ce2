import { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import type { DesktopNotification } from "../../os/desktop/desktop.ts";

/** What shows them on the desktop. It works with no window, and never throws. */
export interface Outlet {
  show(notification: DesktopNotification): void;
  withdraw(key: string): void;
}

/** A page that has not answered by then is suspended or stuck, and shows nothing. */
const ANSWER_MS = 10_000;

interface NotificationNeeds {
  clock: Clock;
  outlet: Outlet;
  isOn(): boolean;
  /** Has the window call `see`. */
  askWindow(): void;
}

/** Tells the owner of what happens out of view, and takes it back once they have looked. */
export class Notifications {
  /** Notified when the window has said what is in view. */
  readonly looked = new Changes();
  /** By key. `held` is there until the window has said whether the subject is still in view. */
  #out = new Map<string, { subject: string; held?: DesktopNotification }>();
  #inView: readonly string[] = [];
  #cancelWait?: () => void;

  constructor(private host: NotificationNeeds) {}

  /** A subject is an agent's id, a sheet's, or a name that a feature shares with its page. */
  isInView(subject: string): boolean {
    return this.#inView.includes(subject);
  }

  isOut(key: string): boolean {
    return this.#out.has(key);
  }

  /** Shows nothing if its subject is in view. The caller withdraws it once it is no longer true. */
  show(notification: DesktopNotification, subject = notification.key): void {
    const held = this.isInView(subject) ? notification : undefined;
    if (this.host.isOn()) {
      this.#out.set(notification.key, { subject, held });
      if (!held) this.host.outlet.show(notification);
    }
    if (!held) return;
    this.#cancelWait ??= this.host.clock.after(ANSWER_MS, () => this.see([]));
    this.host.askWindow();
  }

  withdraw(key: string): void {
    const out = this.#out.get(key);
    this.#out.delete(key);
    if (out && !out.held) this.host.outlet.withdraw(key);
  }

  /** Takes the subjects that the window shows while it has the keyboard. */
  see(subjects: readonly string[]): void {
    this.#cancelWait?.();
    this.#cancelWait = undefined;
    this.#inView = subjects;
    for (const [key, { subject, held }] of [...this.#out]) {
      if (this.isInView(subject)) this.withdraw(key);
      else if (held) this.show(held, subject);
    }
    this.looked.notify();
  }
}
