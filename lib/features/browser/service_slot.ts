import { discard } from "../../base/files.ts";
import { makeChromeFolder } from "../../os/platform/chrome.ts";
import { GRACE_MS } from "../../os/process/launch_service.ts";
import type { Channel } from "../../protocol/channel.ts";
import { linkOver } from "../../protocol/link.ts";
import type { BrowserHost } from "./host.ts";
import { START_MS } from "./limits.ts";
import { type DaemonCalls, LINK, type ServiceCalls } from "./link_protocol.ts";
import { isRefusal, refusal } from "./refusals.ts";

type ServiceLink = Channel<ServiceCalls>;

export interface Service {
  link: ServiceLink;
  /** Resolves once Chrome runs. */
  ready: Promise<void>;
}

/** The one service process, which runs while anything holds it. */
export class ServiceSlot {
  #running: (Service & { holders: number }) | null = null;

  constructor(private host: BrowserHost, private calls: DaemonCalls) {}

  /** Starts the service if none runs. Call `release` once. */
  hold(): Service & { release(): void } {
    const running = this.#running ??= this.#start();
    running.holders++;
    const release = () => {
      if (--running.holders > 0) return;
      if (this.#running === running) this.#running = null;
      running.link.close();
    };
    return { link: running.link, ready: running.ready, release };
  }

  #start(): Service & { holders: number } {
    const { host } = this;
    const chrome = host.chrome();
    if (!chrome) throw refusal("browser-missing");
    const folder = makeChromeFolder(chrome, host.home);
    const link: ServiceLink = linkOver(host.launch(), { ...LINK, methods: this.calls });
    const cancelLimit = host.clock.after(START_MS, () => link.close());
    const ready = link.call("start", { chrome, folder }).catch((error) => {
      throw isRefusal(error, "service-upgraded") ? error : refusal("browser-not-started");
    }).finally(cancelLimit);
    link.closed.then(() => {
      if (this.#running?.link === link) this.#running = null;
      // The service removes the folder itself, unless it was killed.
      host.clock.after(GRACE_MS, () => discard(folder));
    });
    return { link, ready, holders: 0 };
  }
}
