/** The daemon's side of one contained agent's network. */
import { rmSync } from "node:fs";
import type { Duplex } from "node:stream";
import { deadline } from "../../../base/async/deadline.ts";
import { holdNamespaces, joining, type Namespaces } from "../../../core/sandbox/namespaces.ts";
import type { BackEnd } from "../../../core/sandbox/enter.ts";
import { kernel } from "../../../os/platform/kernel.ts";
import { listenersOn } from "../../../os/platform/listeners.ts";
import { portsListeningBeside } from "../../../os/platform/listeners_linux.ts";
import { CONTAINED_MARK } from "../../../os/process/environment.ts";
import type { Channel } from "../../../protocol/channel.ts";
import { linkOver } from "../../../protocol/link.ts";
import type { OriginVerdict, Server } from "../../browser/origin_guard.ts";
import type { BlockedHost } from "../api.ts";
import { INNER_PROXY_PORT, MAX_PUBLISHED_PORTS, START_MS } from "../limits.ts";
import { refusal } from "../refusals.ts";
import { judgeHost, loopbackPorts, shownBlock, spellings } from "./host_guard.ts";
import {
  type DaemonCalls,
  LINK,
  type Outside,
  type ServiceCalls,
  type Side,
} from "./link_protocol.ts";

/** Below this, only the system's own services listen. */
const FIRST_FREE_PORT = 1024;

export interface NetworkNeeds {
  agent: string;
  firstPort: number;
  backEnd: BackEnd;
  /** For sockets and the notice. */
  folder: string;
  /** Starts the service, under a command if one is given. */
  launch(under: string[]): Duplex;
  granted(): string[];
  /** Resolves once the owner is not being asked about this origin. */
  whileAsking(origin: string): Promise<unknown>;
  onBlocked(blocked: BlockedHost): void;
}

type Service = Channel<ServiceCalls>;

/** With namespaces of its own, neither service holds up a start, and the outside waits to be used. */
export class Network {
  #lost = Promise.withResolvers<unknown>();
  /** Resolves once any part of it has ended. */
  readonly lost = this.#lost.promise;
  readonly proxy = { port: INNER_PROXY_PORT, password: crypto.randomUUID() };
  /** For the trial, when commands share this computer's network. */
  ports: Outside | null = null;
  published: number[] = [];
  taken: number[] = [];
  #started: Partial<Record<Side, Promise<Service>>> = {};
  #links: Service[] = [];
  #isClosed = false;
  /** The ports on which the service inside listens, which are not the agent's servers. */
  #inward = [INNER_PROXY_PORT];

  static async open(needs: NetworkNeeds): Promise<Network> {
    const { name, program } = needs.backEnd;
    const namespaces = name === "bubblewrap" ? await holdNamespaces(program, needs.folder) : null;
    if (name === "bubblewrap" && !namespaces) throw refusal("contain-trial");
    const network = new Network(needs, namespaces);
    if (namespaces) return network;
    await network.#service("outside").catch(async (error) => {
      await network.close();
      throw error;
    });
    return network;
  }

  private constructor(private needs: NetworkNeeds, private namespaces: Namespaces | null) {
    namespaces?.ended.then(this.#lost.resolve);
  }

  get holder(): number | null {
    return this.namespaces?.holder ?? null;
  }

  get etc(): Namespaces["etc"] | undefined {
    return this.namespaces?.etc;
  }

  /** Resolves once commands find the proxy. */
  async begin(): Promise<void> {
    if (this.namespaces) await this.#service("inside");
    await this.applyGrants();
  }

  /** Ends the services until the next `begin`. Nothing may be running inside. */
  async rest(): Promise<void> {
    // Its ports are then free for the next one, however long it takes to end.
    await (await this.#started.inside)?.call("carry", { ports: [] });
    await this.#started.outside;
    for (const link of this.#links.splice(0)) link.close();
    [this.#started, this.published, this.taken] = [{}, [], []];
    for (const side of ["inside", "outside"]) {
      rmSync(`${this.needs.folder}/${side}`, { force: true });
    }
  }

  #service(side: Side): Promise<Service> {
    return this.#started[side] ??= this.#start(side).catch((error) => {
      this.#lost.resolve(null);
      throw error;
    });
  }

  async #start(side: Side): Promise<Service> {
    if (this.#isClosed) throw refusal("contain-ended");
    const { needs, holder, proxy } = this;
    const methods: Partial<DaemonCalls> = side === "outside"
      ? { admit: (args) => this.#admit(args) }
      : { wake: () => this.#service("outside").then(() => null) };
    const under = side === "inside" ? joining(holder!, "network") : [];
    const link: Service = linkOver(needs.launch(under), { ...LINK, methods });
    this.#links.push(link);
    link.closed.then(() => this.#links.includes(link) && this.#lost.resolve(null));
    const place = { side, folder: needs.folder, isApart: holder !== null };
    const started = link.call("start", { ...place, password: proxy.password });
    const ports = await deadline(started, START_MS, () => refusal("contain-trial"));
    if (holder === null) [this.ports, proxy.port] = [ports, ports!.proxy];
    return link;
  }

  /** Commands go to loopback without the proxy, so a granted port there is carried in. */
  async applyGrants(): Promise<void> {
    const [outside, inside] = await Promise.all([this.#started.outside, this.#started.inside]);
    const granted = this.needs.granted();
    const ports = [INNER_PROXY_PORT, ...loopbackPorts(granted)];
    this.#inward = [...this.#inward, ...ports];
    await outside?.call("keep", { granted: spellings(granted) });
    const taken = await inside?.call("carry", { ports }) ?? [];
    this.#inward = ports.filter((port) => !taken.includes(port));
  }

  /** Has this computer's loopback lead to the servers inside. True if they have changed. */
  async publish(isAnothers: (port: number) => boolean = () => false): Promise<boolean> {
    if (this.holder === null) return false;
    const ports = portsListeningBeside(this.holder)
      .filter((port) => port >= FIRST_FREE_PORT && !this.#inward.includes(port))
      .slice(0, MAX_PUBLISHED_PORTS);
    if (`${ports}` === `${this.published}` && this.taken.length === 0) return false;
    const before = JSON.stringify([this.published, this.taken]);
    const free = ports.filter((port) => !isAnothers(port));
    const failed = await (await this.#service("outside")).call("carry", { ports: free });
    this.published = free.filter((port) => !failed.includes(port));
    this.taken = ports.filter((port) => !this.published.includes(port));
    return JSON.stringify([this.published, this.taken]) !== before;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const link of this.#links) link.close();
    this.namespaces?.end();
    await this.namespaces?.ended;
  }

  async #admit({ origin, resolved }: Parameters<DaemonCalls["admit"]>[0]): Promise<OriginVerdict> {
    const { agent, granted, whileAsking, onBlocked } = this.needs;
    await whileAsking(origin);
    const url = new URL(origin);
    const mark = `${CONTAINED_MARK}=${agent}`;
    const whose = (pid: number | null): Server["whose"] =>
      pid !== null && kernel.environmentOf(pid).includes(mark) ? "own" : "unknown";
    const verdict = judgeHost(url, {
      granted: granted(),
      firstPort: this.namespaces ? undefined : this.needs.firstPort,
      servers: (port) =>
        listenersOn(port).map(({ address, pid }) => ({ address, whose: whose(pid) })),
      interfaces: () => Deno.networkInterfaces().map(({ address }) => address),
      resolved,
    });
    if (verdict.verdict === "ask") onBlocked(shownBlock(url, verdict));
    return verdict;
  }
}
