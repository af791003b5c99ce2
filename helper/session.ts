import { Queue } from "../lib/base/async/queue.ts";
import type { Refusal } from "../lib/base/refusal.ts";
import type { Driver } from "../lib/features/computer/link.ts";
import { refusal } from "../lib/features/computer/refusals.ts";
import type { Element, Input, Window } from "./desktop/desktop.ts";
import type { Rect, Size } from "./geometry.ts";
import type { Action } from "./guard/guard.ts";
import { isNeverGrantable } from "./guard/never_apps.ts";

const MAX_REFERENCES = 10_000;

/** What the last screenshot showed. A window's view moves with the window. */
export interface View {
  image: Size;
  area: Rect;
  window?: Window;
}

/** An input that has been posted, and the identity of what it reached. */
export interface Posted {
  action: Action;
  window: Window;
  input: Input;
  identity: string;
}

/** What the helper remembers of one run of one agent. None of it is ever written down. */
export class Session {
  /** The ids of the granted apps. */
  readonly grants = new Set<string>();
  /** Its calls run one at a time. */
  readonly queue = new Queue();
  /** From the owner's stop until their next grant. */
  isStopped = false;
  view: View | null = null;
  /** The ids of the apps in which the owner lets it act where Pond cannot read them. */
  readonly blind = new Set<string>();
  /** Its inputs since the last that found no menu open. */
  trail: Posted[] = [];
  #stop = new AbortController();
  #references = new Map<string, { element: Element; window: number }>();
  #names = new Map<string, string>();
  #nextReference = 1;

  constructor(readonly driver: Driver) {}

  /** Aborts at the next stop. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  sees({ app }: Window): boolean {
    return this.grants.has(app.id) && !isNeverGrantable(app);
  }

  /** Ends the calls under way and takes back every grant. */
  stop(why: Refusal): void {
    this.isStopped = true;
    this.grants.clear();
    this.blind.clear();
    this.#stop.abort(why);
    this.#stop = new AbortController();
  }

  /** An element keeps its reference from one snapshot to the next. */
  referenceFor(element: Element, window: Window): string {
    const name = this.#names.get(element.key) ?? `e${this.#nextReference++}`;
    this.#names.set(element.key, name);
    this.#references.delete(name);
    this.#references.set(name, { element, window: window.id });
    if (this.#references.size > MAX_REFERENCES) {
      const [[oldest, { element }]] = this.#references;
      this.#references.delete(oldest);
      this.#names.delete(element.key);
    }
    return name;
  }

  referenced(name: string): { element: Element; window: number } {
    const found = this.#references.get(name);
    if (!found) throw refusal("computer-no-element");
    return found;
  }
}
