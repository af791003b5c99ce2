/** One agent's open sandbox: its folders, its network and the way in. */
import { rmSync } from "node:fs";
import { PORTS_EACH } from "../../base/limits.ts";
import type { Containment } from "../../core/agents/agent_cli.ts";
import { hidesSecrets, writeEnter } from "../../core/sandbox/enter.ts";
import type { Policy } from "../../core/sandbox/policy.ts";
import { CONTAINED_MARK } from "../../os/process/environment.ts";
import { run } from "../../os/process/run.ts";
import { endTree } from "../../os/process/tree.ts";
import { START_MS } from "./limits.ts";
import { Network, type NetworkNeeds } from "./network/network.ts";
import { Rest } from "./network/rest.ts";
import { containedPolicy, type PolicyFacts, type RoomFolders } from "./policy.ts";
import { refusal } from "./refusals.ts";
import { toolSettings, WORKAROUNDS } from "./tool_settings.ts";
import { passesTrial } from "./trial.ts";
import { freeReserved } from "./worktree_files.ts";

/** What may differ from one start to the next. */
export type Entering = Pick<PolicyFacts, "env" | "signIn" | "bin" | "alsoRead">;
type Lasting = Omit<PolicyFacts, keyof Entering | "network" | "folders">;
/** The network starts while these are being found. */
type Opening =
  & Omit<Lasting, "fixed" | "git">
  & {
    [Name in "fixed" | "git"]: Lasting[Name] | Promise<Lasting[Name]>;
  };
type Reaching = Omit<NetworkNeeds, "agent" | "firstPort" | "folder">;

export class Room {
  policy!: Policy;
  containment!: Containment;
  /** The plan files that it has made. */
  readonly plans = new Set<string>();
  /** Resolves once it can run no more commands, with the error if it never could. */
  readonly lost: Promise<unknown>;
  #failure = Promise.withResolvers<unknown>();
  /** From its first way in. */
  #rest?: Rest;

  /** Only `enter` gives a way in. */
  static async open(facts: Opening, needs: Reaching): Promise<Room> {
    const { pondHome, agent } = facts;
    const finding = Promise.all([facts.fixed, facts.git]);
    finding.catch(() => {});
    const make = (path: string) => {
      Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
      return Deno.realPathSync(path);
    };
    const own = `${pondHome.contained}/${agent.id}`;
    const folder = make(`${pondHome.sessions}/${crypto.randomUUID().slice(0, 8)}`);
    const folders = {
      folder,
      shown: make(`${folder}/shown`),
      home: make(`${own}/home`),
      temp: make(`${own}/tmp`),
    };
    const network = await Network.open({
      ...needs,
      agent: agent.id,
      firstPort: agent.port,
      folder,
    });
    const [fixed, git] = await finding.catch(async (error) => {
      await network.close();
      await removeOwn(folder);
      throw error;
    });
    return new Room({ ...facts, fixed, git }, needs.backEnd, folders, network);
  }

  private constructor(
    private facts: Lasting,
    readonly backEnd: Reaching["backEnd"],
    readonly folders: RoomFolders,
    readonly network: Network,
  ) {
    this.lost = Promise.race([network.lost.then(() => null), this.#failure.promise]);
  }

  /** Writes the way in afresh, and tries it. Commands that are running stay as they began. */
  async enter(entering: Entering): Promise<Containment> {
    const { facts, backEnd, folders, network } = this;
    const { agent: { worktree, port } } = facts;
    const policy = this.policy = containedPolicy({ ...facts, ...entering, folders, network });
    const enter = writeEnter(backEnd, policy, folders.folder);
    const settings = new Map([...WORKAROUNDS, ...toolSettings(entering.env.HOME)]);
    if (!await passesTrial({ enter, backEnd, folders, worktree, settings, ports: network.ports })) {
      throw refusal("contain-trial");
    }
    if (!this.#rest) this.#begin(policy.room!.wait);
    const range = `${port} to ${port + PORTS_EACH - 1}`;
    return this.containment = {
      enter,
      worktree,
      folder: facts.agent.folder,
      path: policy.env.PATH,
      cliTemp: folders.shown,
      files: {
        read: [...policy.read, ...policy.links.map(([path]) => path)],
        write: [worktree, folders.home, folders.temp],
        fixed: facts.fixed.map(({ path }) => path),
      },
      credentials: policy.credentials,
      holdsSettings: hidesSecrets(backEnd),
      instructions: [
        "You are contained. Your commands can write only your worktree, $TMPDIR and a home folder of their own, which keeps package caches.",
        "They have none of the user's credentials and cannot push. Files that steer an agent or that git runs are read-only.",
        `Your file tools write temporary files only in ${folders.temp}, which is that $TMPDIR.`,
        `Run servers on your own ports, ${range} ($PORT is the first).`,
        ...hidesSecrets(backEnd) ? [] : [
          "A process that outlives its command loses the network, so start a server with your tool's background option, never with & or nohup.",
        ],
        "Commands reach only the hosts that the owner has allowed. If one is blocked, ask the owner to allow it in Pond's Contained tab.",
      ].join(" "),
    };
  }

  /** The CLI starts meanwhile, since only commands need the network and git. */
  #begin(wait: string): void {
    this.#rest = new Rest(this.network, wait);
    Deno.writeTextFileSync(wait, "");
    Promise.all([this.network.begin(), this.facts.git.ready])
      .then(() => rmSync(wait, { force: true })).catch(this.#failure.resolve);
  }

  get isResting(): boolean {
    return this.#rest?.isResting ?? false;
  }

  /** Lets its network rest, or wakes it. Never rejects. */
  async look(moment: { now: number; isBusy: boolean }): Promise<void> {
    await this.#rest?.look(moment).catch(this.#failure.resolve);
  }

  /** Ends all that runs inside. The agent's home folder stays. */
  async close(): Promise<void> {
    const { facts: { agent, fixed }, folders, network } = this;
    rmSync(`${folders.folder}/enter`, { force: true });
    await network.close();
    if (network.holder === null) await endTree({ marks: [`${CONTAINED_MARK}=${agent.id}`] });
    else freeReserved(fixed.filter(({ isReserved }) => isReserved).map(({ path }) => path));
    await Promise.all([folders.folder, folders.temp].map(removeOwn));
  }
}

/** Go, for one, makes its cache read-only. */
export async function removeOwn(folder: string): Promise<void> {
  const remove = () => Deno.remove(folder, { recursive: true });
  await remove().catch(async (error) => {
    if (error instanceof Deno.errors.NotFound) return;
    const limits = { timeoutMs: START_MS, maxBytes: 1024 };
    await run("/bin/chmod", { args: ["-R", "u+rwX", folder], cwd: "/", env: {}, ...limits });
    await remove().catch(() => {});
  });
}
