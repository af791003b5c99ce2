/** Opens an agent's sandbox when something is to start in it, and closes it when nothing runs there. */
import { existsSync } from "node:fs";
import { Queue } from "../../base/async/queue.ts";
import { PORTS_EACH } from "../../base/limits.ts";
import { logFault } from "../../base/log.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { Agent } from "../../core/agents/agent.ts";
import type { AgentCli, Containment } from "../../core/agents/agent_cli.ts";
import { findCli } from "../../core/agents/find_cli.ts";
import { type BackEnd, hidesSecrets } from "../../core/sandbox/enter.ts";
import { NSENTER } from "../../core/sandbox/namespaces.ts";
import { probeSandbox } from "../../core/sandbox/probe.ts";
import type { Environment } from "../../os/platform/system.ts";
import { failureOf } from "../../protocol/answer.ts";
import { PrivateGits } from "./git/private_gits.ts";
import { Grants } from "./grants.ts";
import type { ContainedHost } from "./host.ts";
import { BUSY_LOOK_MS, IDLE_LOOK_MS } from "./limits.ts";
import { registriesIn } from "./network/registries.ts";
import { weakerQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { Room } from "./room.ts";
import { hasAnswered, setAnswered } from "./settings.ts";
import { Stops } from "./stops.ts";
import { toolSettings } from "./tool_settings.ts";
import { fixedIn, lockFilesIn } from "./worktree_files.ts";

const RUN_ENDED =
  "The run command ended with the sandbox. If you start it again, it runs with all of your access.";

interface Open {
  room: Room;
  /** The names of the variables that commands go without. */
  withheld: string[];
  closing: AbortController;
  /** A way in was given since the last look, and its terminal may not have opened yet. */
  isAwaited?: boolean;
}

export class Rooms {
  readonly gits: PrivateGits;
  readonly grants: Grants;
  readonly stops: Stops;
  #open = new Map<Agent, Open>();
  #turns = new WeakMap<Agent, Queue>();
  #found?: BackEnd;

  constructor(private host: ContainedHost) {
    this.gits = new PrivateGits(host, () => this.backEnd());
    this.grants = new Grants(host, () => this.applyGrants());
    this.stops = new Stops(host);
  }

  of(agent: Agent): Open | undefined {
    return this.#open.get(agent);
  }

  /** Only one that works is remembered, so that installing one needs no new daemon. */
  async backEnd(): Promise<BackEnd> {
    if (this.#found && existsSync(this.#found.program)) return this.#found;
    const { loginShell, home } = this.host;
    const { backEnd, advice } = await probeSandbox((await loginShell.get()).env, home.scratch);
    const lacking = (step?: string) =>
      refusal("contain-no-sandbox", `No sandbox works here, so Pond contains no agent. ${step}`);
    if (!backEnd) throw lacking(advice);
    if (backEnd.name === "bubblewrap" && !existsSync(NSENTER)) {
      throw lacking("Install the util-linux package.");
    }
    return this.#found = backEnd;
  }

  async canContain(cli: AgentCli): Promise<true | Refusal> {
    if (!cli.containment) return refusal("contain-cli");
    return await this.backEnd().then(() => true as const, (error) => error);
  }

  enter(agent: Agent, env: Environment): Promise<Containment> {
    const { loginShell, settings, install, changes } = this.host;
    const { cli } = agent;
    return this.#inTurn(agent, async () => {
      const open = this.of(agent) ?? await this.#openFor(agent, env);
      if (open.room.containment && agent.live) return open.room.containment;
      try {
        // The run command needs no CLI.
        const installed = await findCli(cli, loginShell, settings.cliPath(cli.id)).catch(() =>
          null
        );
        const containment = await open.room.enter({
          env,
          signIn: cli.signInVariables(env),
          bin: install.bin,
          alsoRead: installed ? cli.containment!.needs(installed) : [],
        });
        open.withheld = Object.keys(env).filter((name) => !(name in open.room.policy.env)).sort();
        open.isAwaited = true;
        changes.notify();
        return containment;
      } catch (error) {
        this.#found = undefined;
        await this.#close(agent);
        throw error;
      }
    });
  }

  /** Makes sure that its new servers can be reached from outside. */
  async publish(agent: Agent): Promise<void> {
    const isAnothers = (port: number) =>
      this.host.agents.all.some(({ id, record }) =>
        id !== agent.id && port >= record.port && port < record.port + PORTS_EACH
      );
    const hasChanged = await this.of(agent)?.room.network.publish(isAnothers).catch(() => false);
    const { published = [], taken = [] } = this.of(agent)?.room.network ?? {};
    if (agent.live) agent.live.run.hasServer = published.length + taken.length > 0;
    if (hasChanged) this.host.changes.notify();
  }

  /** Wakes the room of each of these that has begun to work, or for which a command waits. */
  wakeWanted(agents: Agent[]): void {
    for (const agent of agents) {
      const room = this.of(agent)?.room;
      if (room?.isResting) this.#look(agent, room);
    }
  }

  #look({ status }: Agent, room: Room): Promise<void> {
    return room.look({ now: this.host.clock.now(), isBusy: status === "working" });
  }

  applyGrants(): Promise<unknown> {
    // One that fails has ended, and so reaches nothing.
    return Promise.allSettled(
      [...this.#open.values()].map(({ room }) => room.network.applyGrants()),
    );
  }

  closeUnlessNeeded(agent: Agent): Promise<void> {
    return this.#inTurn(agent, async () => {
      if (!this.#isNeeded(agent)) await this.#close(agent);
    });
  }

  #isNeeded(agent: Agent): boolean {
    const isInside = agent.live?.plan.containment && agent.live.run.tab.terminal.running;
    return !agent.isLeaving && Boolean(agent.starting || this.#hasTerminal(agent) || isInside);
  }

  close(agent: Agent): Promise<void> {
    return this.#inTurn(agent, () => this.#close(agent));
  }

  lift(agent: Agent): Promise<void> {
    if (this.of(agent) && this.#hasTerminal(agent)) agent.warn(RUN_ENDED);
    return this.close(agent);
  }

  closeAll(): Promise<unknown> {
    return Promise.all([...this.#open.keys()].map((agent) => this.close(agent)));
  }

  async #openFor(agent: Agent, env: Environment): Promise<Open> {
    const { projects, steering, home, launchService, loginShell } = this.host;
    const { id, repo, port } = agent.record;
    const [backEnd, git] = await Promise.all([this.backEnd(), projects.worktreeOf(agent)]);
    if (!hidesSecrets(backEnd)) await this.#acceptWeaker(agent);
    const worktree = Deno.realPathSync(agent.worktree);
    const place = { worktree, folder: Deno.realPathSync(agent.workingFolder), git, steering };
    const hasOffered = this.grants.hasOffered(repo);
    const locks = hasOffered ? new Map<string, string>() : await lockFilesIn(place);
    const room = await Room.open({
      agent: { id, worktree, folder: place.folder, port },
      pondHome: home,
      fixed: fixedIn(place),
      git: this.gits.open(agent),
    }, {
      backEnd,
      launch: (under) => launchService("contained", loginShell.starter, { under, agent: id }),
      granted: () => this.grants.of(repo),
      whileAsking: (origin) => this.grants.settled(repo, origin),
      onBlocked: (blocked) => this.stops.addHost(agent, blocked),
    }).catch(async (error) => {
      await this.gits.close(agent);
      throw error;
    });
    const open = { room, withheld: [], closing: new AbortController() };
    this.#open.set(agent, open);
    if (locks.size > 0) {
      const files = new Map([...locks, ...[...toolSettings(env.HOME)].map(atHome)]);
      this.grants.offer(agent, registriesIn(files), open.closing.signal);
    }
    room.lost.then((error) => {
      if (this.of(agent) !== open) return;
      if (error) agent.warn(failureOf(error).message);
      if (agent.isActive && !agent.isLeaving) agent.warn(refusal("contain-ended").message);
      return this.#inTurn(
        agent,
        async () => void (this.of(agent) === open && await this.#close(agent)),
      );
    }).catch((error) => logFault("closing a sandbox", error));
    this.#watch(agent, open);
    return open;
  }

  async #acceptWeaker(agent: Agent): Promise<void> {
    const { settings, sheets } = this.host;
    const { id, repo } = agent.record;
    if (hasAnswered(settings, repo, "weaker")) return;
    const signal = agent.starting?.signal ?? new AbortController().signal;
    // A sheet that holds up the owner's own start opens by itself.
    const key = agent.starting?.askedBy ?? `agent ${id}`;
    await sheets.ask(weakerQuestion(agent.record), { key, signal }).catch(() => {
      throw refusal("contain-weaker");
    });
    await setAnswered(settings, repo, "weaker");
  }

  /** The kernel tells nobody of a new listener. */
  #watch(agent: Agent, open: Open): void {
    const isBusy = agent.status !== "idle" || this.#hasTerminal(agent);
    const cancel = this.host.clock.after(isBusy ? BUSY_LOOK_MS : IDLE_LOOK_MS, async () => {
      open.closing.signal.removeEventListener("abort", cancel);
      await this.publish(agent);
      await this.#look(agent, open.room);
      await this.#inTurn(agent, async () => {
        if (this.of(agent) !== open) return;
        if (open.isAwaited) open.isAwaited = false;
        else if (!agent.live?.plan.containment && !this.#isNeeded(agent)) await this.#close(agent);
      }).catch(() => {});
      if (this.of(agent) === open) this.#watch(agent, open);
    });
    open.closing.signal.addEventListener("abort", cancel);
  }

  #hasTerminal({ id }: Agent): boolean {
    return this.host.tabs.of(id).some(({ about: { kind }, terminal }) =>
      terminal.running && (kind === "run" || kind === "setup" || kind === "extra")
    );
  }

  async #close(agent: Agent): Promise<void> {
    const open = this.of(agent);
    if (!open) return;
    this.#open.delete(agent);
    open.closing.abort();
    await open.room.close();
    await this.gits.close(agent);
    this.host.changes.notify();
  }

  #inTurn<T>(agent: Agent, job: () => Promise<T>): Promise<T> {
    if (!this.#turns.has(agent)) this.#turns.set(agent, new Queue());
    return this.#turns.get(agent)!.run(job);
  }
}

function atHome([path, text]: [string, string]): [string, string] {
  return [`~/${path}`, text];
}
