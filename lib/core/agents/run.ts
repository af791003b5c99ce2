import { Changes } from "../../base/async/changes.ts";
import type { TerminalOptions } from "../terminal/terminal.ts";
import type { AgentCli } from "./agent_cli.ts";
import {
  API_ERROR,
  LEFT_RUNNING,
  LIMITED,
  type Report,
  type Showing,
  type Sign,
  startTracking,
  STATUS_OSC,
  type StatusAndReason,
  stopAwaitingPrompt,
  track,
  type Tracker,
} from "./status.ts";
import { Submissions } from "./submissions.ts";
import type { Tab } from "./tab.ts";

/** How soon after output the screen is read, while the CLI has sent no report. */
const LOOK_MS = 1200;
const FIRST_PROMPT_MS = 15_000;
/** How long a turn waits for a background server, which would keep it open for good. */
export const BACKGROUND_MS = 30_000;

/** One process of an agent CLI, and its status while it lives. */
export class Run {
  readonly tab: Tab;
  /** Notified when `state` or `says` changes. */
  readonly changes = new Changes();
  /** How many times it has begun to work. */
  turns = 0;
  /** When it last did. */
  workedAt = 0;
  /** As in the newest `Report`. */
  says?: string;
  /** Whether something listens in its sandbox's network, which the CLI cannot see. */
  hasServer = false;
  readonly submissions = new Submissions();
  /** If set, a failure shows once this has answered, or with the next report. */
  failedAtLimit?: () => Promise<boolean>;
  #unexplained?: Report;
  #tracker: Tracker;
  #cancelLook?: () => void;
  #cancelPromptWait?: () => void;
  #cancelCommandWait?: () => void;

  constructor(
    private cli: AgentCli,
    open: (osc: TerminalOptions["osc"]) => Tab,
    hasPrompt: boolean,
  ) {
    this.#tracker = startTracking(hasPrompt);
    this.tab = open({
      [STATUS_OSC]: (payload) =>
        payload === "?" ? `\x1b]${STATUS_OSC};?\x1b\\` : this.#report(payload),
    });
    const { terminal } = this.tab;
    this.tab.onKeys = (keys) =>
      this.submissions.type(keys, () => cli.readDraft(terminal.rows(), terminal.cursor));
    this.tab.keys.readInput = () => {
      const [rows, { cursor }] = [terminal.rows(), terminal];
      const kind = cli.readScreen(rows, cursor).input;
      return { kind, draft: kind === "draft" ? `${cursor.x} ${cli.readDraft(rows, cursor)}` : "" };
    };
    this.tab.output.listen(() => this.#lookSoon());
    this.tab.terminal.exited.then(() => {
      this.#cancelLook?.();
      this.#cancelPromptWait?.();
      this.#cancelCommandWait?.();
    });
  }

  get state(): StatusAndReason {
    return this.#tracker.state;
  }

  get showing(): Showing {
    return this.cli.readScreen(this.tab.terminal.rows(), this.tab.terminal.cursor);
  }

  observe(sign: Sign): void {
    this.#update(track(this.#tracker, sign));
    if (sign.from === "hook") this.#lookSoon();
    this.#cancelPromptWait?.();
    if (this.#tracker.awaitsPrompt && this.state.status === "starting") {
      this.#cancelPromptWait = this.tab.clock.after(
        FIRST_PROMPT_MS,
        () => this.#update(stopAwaitingPrompt(this.#tracker)),
      );
    }
  }

  #report(payload: string): undefined {
    const fields = new URLSearchParams(payload.replaceAll("+", "%2B").replaceAll(":", "&"));
    const report = this.cli.readReport(fields);
    if (!report) return;
    if (this.#unexplained) this.#take(this.#unexplained);
    if (report.state !== API_ERROR || !this.failedAtLimit) return void this.#take(report);
    this.#unexplained = report;
    this.failedAtLimit().catch(() => false).then((isLimited) => {
      if (this.#unexplained !== report || !this.tab.terminal.running) return;
      this.#take(isLimited ? { ...report, state: LIMITED } : report);
    });
  }

  #take(report: Report): void {
    this.#unexplained = undefined;
    this.#cancelCommandWait?.();
    if (report.awaitsCommands) {
      if (this.state === LEFT_RUNNING) return;
      this.#awaitCommands();
    }
    const isReworded = report.state === this.state && report.says !== this.says;
    this.says = report.says;
    this.observe({ from: "report", ...report });
    if (isReworded) this.changes.notify();
  }

  #awaitCommands(): void {
    this.#cancelCommandWait = this.tab.clock.after(BACKGROUND_MS, () => {
      if (!this.hasServer) return this.#awaitCommands();
      this.says = undefined;
      this.observe({ from: "report", state: LEFT_RUNNING, isDone: true });
    });
  }

  #update(tracker: Tracker): void {
    const before = this.state;
    this.#tracker = tracker;
    if (tracker.state === before) return;
    if (tracker.state.status === "working") {
      this.turns++;
      this.workedAt = this.tab.clock.now();
    }
    this.changes.notify();
  }

  #lookSoon(): void {
    if (this.#tracker.hasReported || this.#cancelLook || !this.tab.terminal.running) return;
    this.#cancelLook = this.tab.clock.after(LOOK_MS, () => {
      this.#cancelLook = undefined;
      const { showing } = this;
      if (this.cli.input?.showsEarly && "busy" in showing) return;
      this.observe({ from: "screen", showing });
    });
  }
}
