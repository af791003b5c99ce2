import type { DatabaseSync } from "node:sqlite";
import type { Duplex } from "node:stream";
import { DAY_MS } from "../../base/async/clock.ts";
import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { isOlder } from "../../base/text/version.ts";
import { VERSION } from "../../base/version.ts";
import type { Notice } from "../../core/settings/notice.ts";
import { linkOver } from "../../protocol/link.ts";
import { type LastCheck, readLastCheck, saveLastCheck } from "./last_check.ts";
import { SERVICE_PROTOCOL, type ServiceMethods, Version } from "./service_api.ts";

/** A timer for the whole day would stand still while the computer sleeps. */
const LOOK_AGAIN_MS = 60 * 60_000;
const SERVICE_TIMEOUT_MS = 60_000;

interface UpdateNeeds {
  /** Null in a build from source. */
  address: string | null;
  clock: Clock;
  changes: Changes;
  database: DatabaseSync;
  isOn(): boolean;
  /** The line shows only in the window, so nothing is asked while that is closed. */
  hasWindow(): boolean;
  /** Starts `pond service updates`. */
  launch(): Promise<Duplex>;
}

/** Knows whether a newer Pond is out. It asks at most once a day, and never downloads one. */
export class Updates {
  #last: LastCheck;

  constructor(private host: UpdateNeeds) {
    this.#last = readLastCheck(host.database);
    if (!host.address) return;
    const lookAgain = () => host.clock.after(LOOK_AGAIN_MS, () => (lookAgain(), this.checkIfDue()));
    lookAgain();
    host.changes.listen(() => this.checkIfDue());
  }

  /** "never" in a build from source. */
  get state(): "on" | "off" | "never" {
    return !this.host.address ? "never" : this.host.isOn() ? "on" : "off";
  }

  get notice(): Notice | null {
    const { latest } = this.#last;
    if (this.state !== "on" || !latest || !isOlder(VERSION, latest)) return null;
    return {
      id: `update-${latest.replaceAll(".", "-")}`,
      text:
        `Pond ${latest} is out, and you have ${VERSION}. Your agents keep running while you install it.`,
      action: null,
      dismissible: true,
      isNews: true,
    };
  }

  /** An attempt that fails counts too, and leaves the last answer standing. */
  async checkIfDue(): Promise<void> {
    const { address, clock, changes, database, isOn, hasWindow } = this.host;
    const at = clock.now();
    // A time far ahead, from a clock that was wrong, must not put the check off for good.
    if (!address || Math.abs(at - this.#last.at) < DAY_MS || !hasWindow() || !isOn()) return;
    saveLastCheck(database, this.#last = { ...this.#last, at });
    const latest = Version.safeParse(await this.#ask(address).catch(() => null)).data;
    if (!latest) return;
    saveLastCheck(database, this.#last = { at, latest });
    changes.notify();
  }

  async #ask(address: string): Promise<unknown> {
    const { launch, clock, isOn } = this.host;
    const service = linkOver<ServiceMethods>(await launch(), {
      protocol: SERVICE_PROTOCOL,
    });
    const cancel = clock.after(SERVICE_TIMEOUT_MS, () => service.close());
    try {
      return isOn() ? await service.call("latest", address) : null;
    } finally {
      cancel();
      service.close();
    }
  }
}
