import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import type { Install } from "../../os/install/install.ts";
import type { ProcessInfo } from "../../os/platform/kernel_api.ts";
import type { Environment } from "../../os/platform/system.ts";
import {
  AGENT_MARK,
  TERMINAL_MARK,
  terminalEnvironment,
  worktreeEnvironment,
} from "../../os/process/environment.ts";
import { endTree } from "../../os/process/tree.ts";
import { refusal } from "../refusals.ts";
import type { Size, TerminalOptions } from "../terminal/terminal.ts";
import type { Agent } from "./agent.ts";
import { Tab } from "./tab.ts";
import { MAIN_TERMINAL, type TerminalTab } from "./views.ts";

const DEFAULT_SIZE: Size = { cols: 120, rows: 36 };
const ORDER: TerminalTab["kind"][] = [MAIN_TERMINAL, "setup", "run", "shell", "git", "extra"];

interface TabNeeds {
  clock: Clock;
  changes: Changes;
  pondHome: string;
  install: Install;
  cliMarks: RegExp[];
  dark(): boolean;
}

interface Opening
  extends Pick<TerminalTab, "kind" | "title">, Omit<TerminalOptions, "size" | "cwd"> {
  agent: Agent;
  size?: Size;
}

/** Every terminal in the daemon. */
export class Tabs {
  /** Each gives variables for the terminals that open from now on. */
  readonly variables = new Set<() => Environment>();
  #all = new Map<string, Tab>();

  constructor(private host: TabNeeds) {
    let dark = host.dark();
    host.changes.listen(() => {
      if (dark === (dark = host.dark())) return;
      for (const { terminal } of this.#all.values()) terminal.reportTheme();
    });
  }

  /** Opens it in the agent's folder, or a project's command at the top. `env` is the login shell's. */
  open({ agent, kind, title, env, size = DEFAULT_SIZE, ...program }: Opening): Tab {
    const { clock, changes, pondHome, install, cliMarks, dark } = this.host;
    const id = crypto.randomUUID();
    // What the owner starts from their spare shell, such as an editor, is not the agent's to lose.
    const marks = kind === "shell" ? undefined : { [AGENT_MARK]: agent.id, [TERMINAL_MARK]: id };
    const place = { ...agent.view, repo: agent.checkout ?? agent.record.repo };
    const features = Object.assign({}, ...[...this.variables].map((given) => given()));
    const tab = new Tab({ id, agent: agent.id, kind, title }, {
      ...program,
      cwd: kind === "setup" || kind === "run" ? agent.worktree : agent.workingFolder,
      env: terminalEnvironment(env, {
        pondHome,
        bin: install.bin,
        cliMarks,
        added: { ...features, ...marks, ...worktreeEnvironment(place, kind) },
      }),
      size,
      dark,
    }, clock);
    // An agent has one terminal of each kind but its extras, and the last one's program has ended.
    if (kind !== "extra") this.of(agent.id, kind).forEach((last) => this.remove(last));
    this.#all.set(id, tab);
    tab.terminal.exited.then(() => changes.notify());
    changes.notify();
    return tab;
  }

  find(id: string): Tab | undefined {
    return this.#all.get(id);
  }

  get(id: string): Tab {
    const tab = this.find(id);
    if (!tab) throw refusal("no-such-terminal");
    return tab;
  }

  of(agent: string, kind?: TerminalTab["kind"]): Tab[] {
    return inOrder(
      this.#all.values().filter(({ about }) =>
        about.agent === agent && (!kind || about.kind === kind)
      ),
    );
  }

  byAgent(): Map<string, Tab[]> {
    return Map.groupBy(inOrder(this.#all.values()), ({ about }) => about.agent);
  }

  /** The running terminal whose first process is `process`. */
  ledBy(process: Pick<ProcessInfo, "pid" | "started">): Tab | undefined {
    return this.#all.values().find(({ leader, terminal }) =>
      terminal.running && leader?.pid === process.pid && leader.started === process.started
    );
  }

  /** Ends all that was started in the terminal, and keeps its screen. */
  async end({ about, leader }: Tab): Promise<void> {
    await endTree({ leader, marks: [`${TERMINAL_MARK}=${about.id}`] });
  }

  /** A spare shell is only hung up on, as when any terminal closes. */
  async close(tab: Tab): Promise<void> {
    if (tab.about.kind !== "shell") await this.end(tab);
    this.remove(tab);
  }

  remove(tab: Tab): void {
    if (!this.#all.delete(tab.about.id)) return;
    tab.terminal.dispose();
    this.host.changes.notify();
  }
}

function inOrder(tabs: Iterable<Tab>): Tab[] {
  const rank = ({ about }: Tab) => ORDER.indexOf(about.kind);
  return [...tabs].sort((a, b) => rank(a) - rank(b));
}
