import type { Tab } from "./tab.ts";
import { Changes } from "../../base/async/changes.ts";
import type { TerminalOptions } from "../terminal/terminal.ts";
import { readDraft, readScreen, type Showing } from "../../clis/claude/screen.ts";
import {
  type Sign,
  type Standing,
  startTracking,
  STATUS_OSC,
  stopAwaitingPrompt,
  track,
  type Tracker,
} from "../../clis/claude/status.ts";
import { Submissions } from "./submissions.ts";

/** How soon after output the screen is read, while Claude Code has sent no report. */
const LOOK_MS = 1200;
const FIRST_PROMPT_MS = 15_000;

/** One Claude Code process, and its status while it lives. */
export class ClaudeRun {
  readonly tab: Tab;
  /** Notified when `standing` changes. */
  readonly changes = new Changes();
  /** How many times it has begun to work. */
  turns = 0;
  readonly submissions = new Submissions();
  #tracker: Tracker;
  #cancelLook?: () => void;
  #cancelPromptWait?: () => void;

  constructor(open: (osc: TerminalOptions["osc"]) => Tab, hasPrompt: boolean) {
    this.#tracker = startTracking(hasPrompt);
    this.tab = open({
      [STATUS_OSC]: (payload) =>
        payload === "?" ? `\x1b]${STATUS_OSC};?\x1b\\` : this.observe({ from: "report", payload }),
    });
    const { terminal } = this.tab;
    this.tab.onKeys = (keys) =>
      this.submissions.type(keys, () => readDraft(terminal.rows(), terminal.cursor));
    this.tab.output.listen(() => this.#lookSoon());
    this.tab.terminal.exited.then(() => {
      this.#cancelLook?.();
      this.#cancelPromptWait?.();
    });
  }

  get standing(): Standing {
    return this.#tracker.standing;
  }

  get showing(): Showing {
    return readScreen(this.tab.terminal.rows(), this.tab.terminal.cursor);
  }

  observe(sign: Sign): void {
    this.#update(track(this.#tracker, sign));
    if (sign.from === "hook") this.#lookSoon();
    this.#cancelPromptWait?.();
    if (this.#tracker.awaitsPrompt && this.standing.status === "starting") {
      this.#cancelPromptWait = this.tab.clock.after(
        FIRST_PROMPT_MS,
        () => this.#update(stopAwaitingPrompt(this.#tracker)),
      );
    }
  }

  #update(tracker: Tracker): void {
    const before = this.standing;
    this.#tracker = tracker;
    if (tracker.standing === before) return;
    if (tracker.standing.status === "working") this.turns++;
    this.changes.notify();
  }

  #lookSoon(): void {
    if (this.#tracker.hasReported || this.#cancelLook || !this.tab.terminal.running) return;
    this.#cancelLook = this.tab.clock.after(LOOK_MS, () => {
      this.#cancelLook = undefined;
      this.observe({ from: "screen", showing: this.showing });
    });
  }
}
