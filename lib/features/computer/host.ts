import type { Duplex } from "node:stream";
import type { Changes } from "../../base/async/changes.ts";
import type { Status } from "../../core/agents/views.ts";
import type { Asker, Question } from "../../core/sheets/sheets.ts";
import type { Request } from "../../protocol/channel.ts";
import { Connection } from "../../protocol/connection.ts";
import { parseArguments } from "../../protocol/messages.ts";
import type { Driving } from "./api.ts";
import { type BurstEnd, type Driver, LINK, type LinkArgs, type LinkName } from "./link.ts";
import { accessQuestion, confirmQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { Trials } from "./trials.ts";

interface ComputerHostNeeds {
  changes: Changes;
  isOn(): boolean;
  /** Starts pond-computer, and returns a socket whose other end is known to be it. */
  launch(): Promise<Duplex>;
  /** The live agent that this very process is inside, if any. */
  driverOf(process: { pid: number; started: number }): Driver | null;
  agent(id: string): { id: string; title: string; status: Status } | undefined;
  ask(question: Question, asker: Asker): Promise<unknown>;
  note(agent: string, kind: "request" | "refusal", text: string): void;
}

interface Burst {
  frame: number;
  png: string | null;
  /** Whether the agent has been seen at work, so that going idle means that its turn is over. */
  worked: boolean;
  end(why: BurstEnd): void;
}

type Handlers = { [Name in LinkName]: (args: LinkArgs<Name>) => unknown };

/** The daemon's side of computer use: it starts the helper, answers it, and knows who drives. */
export class ComputerHost {
  #link: Promise<Duplex> | null = null;
  #bursts = new Map<string, Burst>();
  #frames = 0;
  #trials = new Trials();

  constructor(private host: ComputerHostNeeds) {
    host.changes.listen(() => this.#follow());
  }

  async start(): Promise<void> {
    if (!this.host.isOn()) throw refusal("computer-off");
    await (this.#link ??= this.#open());
  }

  /** The conformance suite's rules that do not hold. Only for after the owner's click. */
  async tryDesktop(): Promise<string[]> {
    await this.start();
    return this.#trials.run();
  }

  driving(agent: string): Driving | null {
    const burst = this.#bursts.get(agent);
    return burst ? { frame: burst.frame } : null;
  }

  frame(agent: string): string | null {
    return this.#bursts.get(agent)?.png ?? null;
  }

  stop(agent: string): void {
    this.#bursts.get(agent)?.end("stopped");
  }

  async #open(): Promise<Duplex> {
    const socket = await this.host.launch().catch((error) => {
      this.#link = null;
      throw error;
    });
    const asks = new Map<number, AbortController>();
    const handlers = this.#handlers(asks);
    new Connection(socket, async ({ command, args }: Request) => {
      if (!Object.hasOwn(LINK, command)) throw refusal("unknown-command");
      if (!this.host.isOn()) throw refusal("computer-off");
      const name = command as LinkName;
      return await handlers[name](parseArguments<unknown>(LINK[name], args) as never);
    }).signal.addEventListener("abort", () => {
      this.#link = null;
      this.#trials.end({ failed: [], refusal: "computer-lost" });
      for (const ask of asks.values()) ask.abort();
      for (const burst of this.#bursts.values()) burst.end("rested");
    });
    this.#follow();
    return socket;
  }

  #follow(): void {
    // The helper stops everything and exits when its link closes.
    if (!this.host.isOn()) this.#link?.then((socket) => socket.destroy(), () => {});
    for (const [agent, burst] of this.#bursts) {
      const status = this.host.agent(agent)?.status;
      if (status === "working") burst.worked = true;
      else if (status === "idle" ? burst.worked : status !== "needs-you" && status !== "starting") {
        burst.end("turn-over");
      }
    }
  }

  #handlers(asks: Map<number, AbortController>): Handlers {
    const { host } = this;
    const asking = <Args extends { ask: number; agent: string }>(
      question: (agent: { id: string; title: string }, args: Args) => Question,
    ) =>
    async (args: Args) => {
      const agent = host.agent(args.agent);
      if (!agent) throw refusal("no-such-agent");
      const withdrawal = new AbortController();
      asks.set(args.ask, withdrawal);
      const asker = { key: `agent ${agent.id}`, signal: withdrawal.signal };
      await host.ask(question(agent, args), asker).finally(() => asks.delete(args.ask));
    };
    return {
      identify(process) {
        const driver = host.driverOf(process);
        if (!driver) throw refusal("agent-only");
        return driver;
      },
      access: asking(accessQuestion),
      confirm: asking(confirmQuestion),
      withdraw: ({ ask }) => asks.get(ask)?.abort(),
      drive: ({ agent }) => this.#drive(agent),
      rest: ({ agent }) => this.#bursts.get(agent)?.end("rested"),
      frame: ({ agent, png }) => {
        const burst = this.#bursts.get(agent);
        if (!burst || burst.png === png) return;
        Object.assign(burst, { png, frame: ++this.#frames });
        host.changes.notify();
      },
      nextTrial: () => this.#trials.next(),
      tried: (outcome) => this.#trials.end(outcome),
      note: ({ agent, kind, text }) => host.agent(agent) && host.note(agent, kind, text),
    };
  }

  #drive(agent: string): Promise<BurstEnd> {
    this.#bursts.get(agent)?.end("rested");
    return new Promise((resolve) => {
      const end = (why: BurstEnd) => {
        this.#bursts.delete(agent);
        resolve(why);
        this.host.changes.notify();
      };
      this.#bursts.set(agent, { frame: 0, png: null, worked: false, end });
      this.host.changes.notify();
    });
  }
}
