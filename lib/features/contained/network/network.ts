/** The daemon's side of one contained agent's network. */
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
import { type DaemonCalls, LINK, type ServiceCalls } from "./link_protocol.ts";

/** Below this, only the system's own services listen. */
const FIRST_FREE_PORT = 1024;

export interface NetworkNeeds {
  agent: string;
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

export class Network {
  /** Resolves once any part of it has ended. */
  readonly lost: Promise<unknown>;
  proxy!: { port: number; password: string };
  decoy!: number;
  published: number[] = [];
  taken: number[] = [];
  #outside: Channel<ServiceCalls>;
  #inside: Channel<ServiceCalls> | null;
  /** The ports on which the service inside listens, which are not the agent's servers. */
  #inward = [INNER_PROXY_PORT];

  static async open(needs: NetworkNeeds): Promise<Network> {
    const { name, program } = needs.backEnd;
    const namespaces = name === "bubblewrap" ? await holdNamespaces(program, needs.folder) : null;
    if (name === "bubblewrap" && !namespaces) throw refusal("contain-trial");
    let network: Network | undefined;
    try {
      network = new Network(needs, namespaces);
      await deadline(network.#start(), START_MS, () => refusal("contain-trial"));
      return network;
    } catch (error) {
      namespaces?.end();
      await network?.close();
      throw error;
    }
  }

  private constructor(private needs: NetworkNeeds, private namespaces: Namespaces | null) {
    const methods: DaemonCalls = { admit: (args) => this.#admit(args) };
    this.#outside = linkOver(needs.launch([]), { ...LINK, methods });
    this.#inside = namespaces &&
      linkOver(needs.launch(joining(namespaces.holder, "network")), LINK);
    const ends = [this.#outside.closed, this.#inside?.closed, namespaces?.ended];
    this.lost = Promise.race(ends.filter(Boolean));
  }

  get holder(): number | null {
    return this.namespaces?.holder ?? null;
  }

  get etc(): Namespaces["etc"] | undefined {
    return this.namespaces?.etc;
  }

  async #start(): Promise<void> {
    const place = { folder: this.needs.folder, isApart: this.#inside !== null };
    const [outside] = await Promise.all([
      this.#outside.call("start", { ...place, side: "outside" }),
      this.#inside?.call("start", { ...place, side: "inside" }),
    ]);
    this.proxy = { port: outside!.proxy, password: outside!.password };
    this.decoy = outside!.decoy;
    await this.applyGrants();
  }

  /** Commands go to loopback without the proxy, so a granted port there is carried in. */
  async applyGrants(): Promise<void> {
    const granted = this.needs.granted();
    const ports = [INNER_PROXY_PORT, ...loopbackPorts(granted)];
    this.#inward = [...this.#inward, ...ports];
    await this.#outside.call("keep", { granted: spellings(granted) });
    const taken = await this.#inside?.call("carry", { ports }) ?? [];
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
    const failed = await this.#outside.call("carry", { ports: free });
    this.published = free.filter((port) => !failed.includes(port));
    this.taken = ports.filter((port) => !this.published.includes(port));
    return JSON.stringify([this.published, this.taken]) !== before;
  }

  async close(): Promise<void> {
    this.#outside.close();
    this.#inside?.close();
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
      servers: (port) =>
        listenersOn(port).map(({ address, pid }) => ({ address, whose: whose(pid) })),
      interfaces: () => Deno.networkInterfaces().map(({ address }) => address),
      resolved,
    });
    if (verdict.verdict === "ask") onBlocked(shownBlock(url, verdict));
    return verdict;
  }
}
