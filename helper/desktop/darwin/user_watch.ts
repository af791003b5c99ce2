/** Event taps for the user's own keys and clicks. Numbers are from CGEventTypes.h. Not yet run on macOS. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { refusal } from "../../../lib/features/computer/refusals.ts";
import { pooled } from "../../../lib/os/desktop/darwin/objc.ts";
import type { UserInput } from "../desktop.ts";
import { cf, cg } from "./frameworks.ts";
import { FLAGS, KEY_CODES } from "./keymap.ts";
import { constant } from "./values.ts";

const kCGSessionEventTap = 1;
const kCGHeadInsertEventTap = 0;
const TAP_OPTIONS = { filter: 0, listenOnly: 1 };
const KEY_DOWN = 10;
const MOUSE_DOWNS = [1, 3, 25];
/** By a timeout, and by the user. */
const TAP_DISABLED = [0xfffffffe, 0xffffffff];
const FIELDS = { keycode: 9, sourcePid: 41 };
const kCFRunLoopRunHandledSource = 4;
const MAX_UNREAD = 1000;
const OWN_KEY_WAIT_MS = 250;

export class UserWatch {
  #unread: UserInput[] = [];
  #taken = { escape: false, controlEscape: false };
  /** Keys that this process has posted, and that the filter has yet to let through. */
  #ownKeys = 0;
  #taps: Deno.PointerValue[];
  #callback = new Deno.UnsafeCallback(
    { parameters: ["pointer", "u32", "pointer", "pointer"], result: "pointer" },
    (_proxy, type, event) => this.#isSwallowed(type, event) ? null : event,
  );

  constructor() {
    this.#taps = [
      this.#tap(TAP_OPTIONS.filter, [KEY_DOWN]),
      this.#tap(TAP_OPTIONS.listenOnly, MOUSE_DOWNS),
    ];
    this.#enable();
  }

  read(): UserInput[] {
    this.#serve();
    return this.#unread.splice(0);
  }

  /** Call it for each key that is posted to the whole session, since the filter holds those too. */
  expectOwnKey(): void {
    if (this.#isOn) this.#ownKeys++;
  }

  /** Resolves once the expected keys are on their way to an app. */
  async passOwnKeys(): Promise<void> {
    const end = performance.now() + OWN_KEY_WAIT_MS;
    while (this.#ownKeys > 0 && performance.now() < end) {
      await delay(1);
      pooled(() => this.#serve());
    }
    this.#ownKeys = 0;
  }

  take(keys: { escape: boolean; controlEscape: boolean }): void {
    this.#taken = keys;
    this.#enable();
  }

  /** A filter holds up each key until it is served, so it is on only while `read` is called. */
  get #isOn(): boolean {
    return this.#taken.escape || this.#taken.controlEscape;
  }

  #enable(): void {
    for (const tap of this.#taps) cg.CGEventTapEnable(tap, this.#isOn);
  }

  #serve(): void {
    const mode = constant(cf.kCFRunLoopDefaultMode);
    while (cf.CFRunLoopRunInMode(mode, 0, true) === kCFRunLoopRunHandledSource);
  }

  #tap(options: number, types: number[]): Deno.PointerValue {
    const mask = types.reduce((all, type) => all | 1n << BigInt(type), 0n);
    const place = [kCGSessionEventTap, kCGHeadInsertEventTap] as const;
    const tap = cg.CGEventTapCreate(...place, options, mask, this.#callback.pointer, null);
    if (!tap) throw refusal("computer-permissions");
    const source = cf.CFMachPortCreateRunLoopSource(null, tap, 0n);
    cf.CFRunLoopAddSource(cf.CFRunLoopGetCurrent(), source, constant(cf.kCFRunLoopDefaultMode));
    return tap;
  }

  #isSwallowed(type: number, event: Deno.PointerValue): boolean {
    if (TAP_DISABLED.includes(type)) {
      if (this.#taken.controlEscape) this.#enable();
      return false;
    }
    const source = Number(cg.CGEventGetIntegerValueField(event, FIELDS.sourcePid));
    if (source === Deno.pid && type === KEY_DOWN && this.#ownKeys > 0) this.#ownKeys--;
    // An event from a device has no process behind it.
    if (source !== 0) return false;
    const code = Number(cg.CGEventGetIntegerValueField(event, FIELDS.keycode));
    const isEscape = type === KEY_DOWN && code === KEY_CODES.escape;
    const hasControl = (cg.CGEventGetFlags(event) & FLAGS.ctrl) !== 0n;
    if (this.#unread.length >= MAX_UNREAD) this.#unread.shift();
    if (isEscape) this.#unread.push(hasControl ? "control-escape" : "escape");
    else this.#unread.push(type === KEY_DOWN ? "key" : "click");
    // With Command it is Force Quit, which the user must always have.
    if (!isEscape || (cg.CGEventGetFlags(event) & FLAGS.meta) !== 0n) return false;
    return hasControl ? this.#taken.controlEscape : this.#taken.escape;
  }
}
