import { existsSync } from "node:fs";
import { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { Queue } from "../../base/async/queue.ts";
import { troubleOf } from "../../base/trouble.ts";
import { kernel } from "../../os/platform/kernel.ts";
import type { ProcessInfo } from "../../os/platform/kernel_api.ts";
import { ownChild } from "../../os/process/children.ts";
import { refusal } from "../refusals.ts";
import { Terminal, type TerminalOptions } from "../terminal/terminal.ts";
import { noteTyping } from "../terminal/turns.ts";
import { OwnerKeys } from "./owner_keys.ts";
import { MAIN_TERMINAL, type TerminalTab } from "./views.ts";

// deno-lint-ignore no-control-regex -- focus and mouse reports, which the window sends unasked
const NOT_KEYS = /\x1b\[(I|O|<\d+;\d+;\d+[Mm])/g;
// deno-lint-ignore no-control-regex -- Return, but not after Esc or a backslash; or Ctrl-C
const ENDS_LINE = /((?<![\x1b\\])\r|\x03)$/;

// deno-lint-ignore no-control-regex -- the window's word that it has gained or lost the keyboard
const FOCUS_REPORTS = /^(\x1b\[[IO])+$/;
const SUSPEND = 0x1a;

/** One of an agent's terminals, and what a guarded write must know about the owner's typing. */
export class Tab {
  readonly terminal: Terminal;
  /** The terminal's first process. Null if it ended at once. */
  readonly leader: ProcessInfo | null;
  /** Notified after output, and when the program ends. */
  readonly output = new Changes();
  /** Held by a guarded write from its check to its Return. The owner's keys wait their turn. */
  readonly inputLane = new Queue();
  readonly keys = new OwnerKeys();
  /** Whether the owner has typed since the last Return or Ctrl-C. */
  hasUnfinishedLine = false;
  /** Whether its program has ever asked for bracketed paste, as a line editor does at its prompt. */
  hasLineEditor = false;
  /** The process group of its shell, where that is not its first process. */
  shell?: number;
  /** Called with the owner's keys, before the program gets them. */
  onKeys?: (keys: string) => void;
  /** The owner's Return waits for this. */
  beforeReturn?: () => Promise<void>;

  constructor(
    readonly about: Omit<TerminalTab, "running"> & { agent: string },
    options: Omit<TerminalOptions, "onOutput">,
    readonly clock: Clock,
  ) {
    const onOutput = () => {
      this.keys.look();
      this.hasLineEditor ||= this.terminal.bracketedPaste;
      this.output.notify();
    };
    try {
      this.terminal = new Terminal({ ...options, onOutput });
    } catch (error) {
      throw troubleOf(error) ??
        refusal(existsSync(options.cwd) ? "terminal-failed" : "no-worktree");
    }
    ownChild(this.terminal.pid, this.terminal.exited);
    this.leader = kernel.process(this.terminal.pid);
    this.terminal.exited.then(() => this.output.notify());
  }

  get view(): TerminalTab {
    const { id, kind, title } = this.about;
    return { id, kind, title, running: this.terminal.running };
  }

  /** The owner's keystrokes. Resolves when the program's side has taken them. */
  async type(bytes: Uint8Array): Promise<void> {
    const { written } = await this.inputLane.run(async () => {
      // No shell stands behind an agent's CLI to bring it back from Ctrl+Z.
      if (this.about.kind === MAIN_TERMINAL) bytes = bytes.filter((byte) => byte !== SUSPEND);
      const text = new TextDecoder().decode(bytes);
      // The window learns late that a program has turned them off, and the terminal would echo them.
      if (FOCUS_REPORTS.test(text) && !this.terminal.wantsFocusReports) return { written: null };
      const keys = text.replace(NOT_KEYS, "");
      if (this.beforeReturn && keys.includes("\r")) await this.beforeReturn();
      // The program works while the keys are noted. No output is read until then.
      const written = this.write(bytes);
      if (keys) {
        noteTyping(this.terminal.pid);
        this.onKeys?.(keys);
        this.keys.typed(keys, this.clock.now());
        this.hasUnfinishedLine = !ENDS_LINE.test(keys);
      }
      return { written };
    });
    await written;
  }

  write(bytes: Uint8Array): Promise<void> {
    try {
      return this.terminal.write(bytes);
    } catch (error) {
      throw error instanceof RangeError ? refusal("input-full") : error;
    }
  }
}
