import { delay } from "../../../lib/base/async/deadline.ts";
import { openProcFiles } from "../../../lib/os/platform/proc_files.ts";
import type { Restore, Window } from "../desktop.ts";
import type { Poster } from "./poster.ts";
import type { Windows } from "./windows.ts";
import { CLIENT_MESSAGE, MESSAGE, type X } from "./xlib.ts";

/** How long an app gets to answer, and the window manager. */
const ANSWER_MS = 2000;
const ACTIVATE_MS = 8000;
/** For an app that cannot be asked whether it has caught up, and that never rests. */
const UNASKED_MS = 15;
const MAX_RESTLESS = 1000;
/** In EWMH messages: the request is the user's own, so focus-stealing rules do not apply. */
const FROM_PAGER = 2;
const BELOW = 1;
const REVERT_TO_PARENT = 2;

/** Moves the focus through the window manager, and waits for apps to catch up. */
export class Focus {
  #pings = new Set<bigint>();
  #nextPing = 1n;
  #proc = openProcFiles();
  #restless = new Set<number>();
  #raised = new Set<number>();

  constructor(private x: X, private windows: Windows, private poster: Poster) {
    x.listeners.add((event) => {
      const word = (index: number) => event.getBigUint64(MESSAGE.data + index * 8, true);
      if (event.getInt32(0, true) === CLIENT_MESSAGE && word(0) === x.atom("_NET_WM_PING")) {
        this.#pings.delete(word(1));
      }
    });
  }

  /** An app answers a ping after the events that came before it. */
  async settle({ id, pid }: Window): Promise<void> {
    const { x, windows } = this;
    if (this.poster.takeClicked()) await this.#until(() => !this.#isClickHeld());
    if (!x.numbers(id, "WM_PROTOCOLS").includes(Number(x.atom("_NET_WM_PING")))) {
      return this.#untilAtRest(pid);
    }
    const ping = this.#nextPing++;
    this.#pings.add(ping);
    x.message(id, "WM_PROTOCOLS", [x.atom("_NET_WM_PING"), ping, id], { direct: true });
    await this.#until(() => (x.pump(), !this.#pings.has(ping) || !windows.boundsOf(id)));
    this.#pings.delete(ping);
  }

  async raise(window: Window): Promise<void> {
    if (window.isPopup) return;
    this.#raised.add(window.id);
    await this.#activate(window.id);
    await this.settle(window);
  }

  remember(): Restore {
    const { x, poster } = this;
    const active = this.#active() ?? this.windows.withKeyboard();
    const stack = x.numbers(x.root, "_NET_CLIENT_LIST_STACKING");
    const position = poster.pointer();
    const raised = this.#raised = new Set<number>();
    return async ({ focus, pointer }) => {
      // A click that is still held back would land wherever the pointer has gone.
      if (pointer && !this.#isClickHeld()) poster.move(position);
      if (!focus) return;
      for (const id of raised) {
        const above = stack.includes(id) && stack[stack.indexOf(id) + 1];
        if (above) x.message(id, "_NET_RESTACK_WINDOW", [FROM_PAGER, above, BELOW]);
      }
      if (active && !raised.has(active)) await this.#activate(active);
    };
  }

  /** Tk answers no ping. It has caught up when it sleeps, and the server's answers do not wake it. */
  async #untilAtRest(pid: number): Promise<void> {
    if (this.#restless.has(pid)) return delay(UNASKED_MS);
    const sleeps = () => (this.x.sync(), !/\) [RD] [^)]*$/.test(this.#proc.text(`${pid}/stat`)));
    if (await this.#until(() => sleeps() && sleeps() && sleeps())) return;
    if (this.#restless.size > MAX_RESTLESS) this.#restless.clear();
    this.#restless.add(pid);
  }

  /** The window manager grabs each click, and passes it on once it has seen it. */
  #isClickHeld(): boolean {
    const [front] = this.windows.list();
    return this.windows.isPointerGrabbed() && !(front?.isPopup && this.windows.withKeyboard());
  }

  /** Undefined when no window manager says. */
  #active(): number | undefined {
    return this.x.numbers(this.x.root, "_NET_ACTIVE_WINDOW")[0];
  }

  async #activate(id: number): Promise<void> {
    const { x, windows } = this;
    if (!windows.boundsOf(id)) return;
    if (x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK").length === 0) {
      x.lib.XMapRaised(x.display, BigInt(id));
      x.lib.XSetInputFocus(x.display, BigInt(id), REVERT_TO_PARENT, 0n);
      return x.sync();
    }
    x.message(id, "_NET_ACTIVE_WINDOW", [FROM_PAGER, 0, 0]);
    await this.#until(() => {
      const active = this.#active() ?? 0;
      // A window's modal dialog gets the focus in its place.
      return active === id || windows.blockedBy(active) === id || !windows.boundsOf(id);
    }, ACTIVATE_MS);
  }

  async #until(holds: () => boolean, ms = ANSWER_MS): Promise<boolean> {
    for (const end = performance.now() + ms; !holds(); await delay(1)) {
      if (performance.now() > end) return false;
    }
    return true;
  }
}
