import { delay } from "../../../lib/base/async/deadline.ts";
import type { Restore, Window } from "../desktop.ts";
import type { Poster } from "./poster.ts";
import type { Windows } from "./windows.ts";
import { CLIENT_MESSAGE, MESSAGE, SUBSTRUCTURE_NOTIFY, type X } from "./xlib.ts";

/** How long an app or the window manager gets to answer. */
const ANSWER_MS = 2000;
/** For an app that cannot be asked whether it has caught up. */
const UNASKED_MS = 15;
/** In EWMH messages: the request is the user's own, so focus-stealing rules do not apply. */
const FROM_PAGER = 2;
const BELOW = 1;
const REVERT_TO_PARENT = 2;

/** Moves the focus through the window manager, and waits for apps to catch up. */
export class Focus {
  #pings = new Set<bigint>();
  #nextPing = 1n;
  #raised = new Set<number>();

  constructor(private x: X, private windows: Windows, private poster: Poster) {
    x.lib.XSelectInput(x.display, BigInt(x.root), SUBSTRUCTURE_NOTIFY);
    x.listeners.add((event) => {
      const word = (index: number) => event.getBigUint64(MESSAGE.data + index * 8, true);
      if (event.getInt32(0, true) === CLIENT_MESSAGE && word(0) === x.atom("_NET_WM_PING")) {
        this.#pings.delete(word(1));
      }
    });
  }

  /** An app answers a ping after the events that came before it. */
  async settle({ id }: Window): Promise<void> {
    const { x, windows } = this;
    if (this.poster.takeClicked()) await this.#until(() => !this.#isClickHeld());
    if (!x.numbers(id, "WM_PROTOCOLS").includes(Number(x.atom("_NET_WM_PING")))) {
      return delay(UNASKED_MS);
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
    this.#raised.clear();
    return async ({ focus, pointer }) => {
      poster.restoreKeymap();
      // A click that is still held back would land wherever the pointer has gone.
      if (pointer && !this.#isClickHeld()) poster.move(position);
      if (!focus) return;
      for (const id of this.#raised) {
        const above = stack.includes(id) && stack[stack.indexOf(id) + 1];
        if (above) x.message(id, "_NET_RESTACK_WINDOW", [FROM_PAGER, above, BELOW]);
      }
      if (active && !this.#raised.has(active)) await this.#activate(active);
    };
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
      const isModal = x.numbers(active, "_NET_WM_STATE")
        .includes(Number(x.atom("_NET_WM_STATE_MODAL")));
      return active === id || (isModal && x.numbers(active, "WM_TRANSIENT_FOR")[0] === id) ||
        !windows.boundsOf(id);
    });
  }

  async #until(holds: () => boolean): Promise<void> {
    for (const end = performance.now() + ANSWER_MS; !holds() && performance.now() < end;) {
      await delay(1);
    }
  }
}
