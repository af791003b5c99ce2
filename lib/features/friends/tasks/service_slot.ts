/** The daemon's end of `pond service friends`: it runs only while Friends is on. */
import type { Duplex } from "node:stream";
import type { Clock } from "../../../base/async/clock.ts";
import type { SealedStore } from "../../../core/settings/sealed_store.ts";
import { failureOf } from "../../../protocol/answer.ts";
import type { Channel } from "../../../protocol/channel.ts";
import { linkOver } from "../../../protocol/link.ts";
import { refusal } from "../refusals.ts";
import {
  type DaemonMethods,
  SERVICE_PROTOCOL,
  type ServiceMethods,
} from "../service/service_api.ts";

const RECORD = "friends";
const RESTART_MS = { first: 500, most: 60_000 };

export type Service = Channel<ServiceMethods>;

interface SlotNeeds {
  store: SealedStore;
  clock: Clock;
  path: string;
  launch(): Promise<Duplex>;
  /** Readies a new service. */
  onStart(service: Service): Promise<void>;
  onChange(): void;
}

export class ServiceSlot {
  /** Why it is not running although it is wanted. */
  problem: string | null = null;
  #service: Promise<Service> | null = null;
  #cancelRestart?: () => void;
  #restartMs = RESTART_MS.first;
  /** A new service must not read the record while the last one's save is under way. */
  #saving: Promise<unknown> = Promise.resolve();

  constructor(private host: SlotNeeds) {
    // It holds the identity, and allows nothing.
    host.store.withdrawals.setRule(RECORD, (sealed) => sealed);
  }

  get isWanted(): boolean {
    return Boolean(this.#service ?? this.#cancelRestart);
  }

  /** Starts it if need be, and from then on whenever it ends. */
  get(): Promise<Service> {
    if (this.#service) return this.#service;
    this.stop();
    const started = this.host.clock.now();
    const service: Promise<Service> = this.#service = this.#start();
    service.then(({ closed }) => closed).then(() => refusal("service-lost"), (error) => error)
      .then((error) => {
        if (this.#service !== service) return;
        const { clock, onChange } = this.host;
        const wasSteady = clock.now() - started > RESTART_MS.most;
        this.#restartMs = wasSteady
          ? RESTART_MS.first
          : Math.min(2 * this.#restartMs, RESTART_MS.most);
        this.#service = null;
        this.problem = failureOf(error).message;
        this.#cancelRestart = clock.after(this.#restartMs, () => this.get());
        onChange();
      });
    return service;
  }

  stop(): void {
    this.#cancelRestart?.();
    this.#cancelRestart = undefined;
    this.#service?.then((service) => service.close(), () => {});
    this.#service = null;
  }

  async #start(): Promise<Service> {
    const { store, path, launch, onStart, onChange } = this.host;
    const methods: DaemonMethods = {
      save: (record) => this.#saving = store.set(RECORD, record),
      changed: onChange,
    };
    const service: Service = linkOver(await launch(), { protocol: SERVICE_PROTOCOL, methods });
    try {
      await this.#saving.catch(() => {});
      await service.call("open", { path, record: store.get(RECORD) });
      await onStart(service);
    } catch (error) {
      service.close();
      throw error;
    }
    this.problem = null;
    onChange();
    return service;
  }
}
