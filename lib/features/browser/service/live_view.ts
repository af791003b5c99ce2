import type { Protocol } from "puppeteer-core";
import { Changes } from "../../../base/async/changes.ts";
import type { BrowserFrame } from "../api.ts";
import { FRAME_WAIT_MS, MAX_FRAME_SIDE, MAX_IMAGE_LENGTH } from "../limits.ts";
import type { Tab } from "./tab.ts";

const QUALITIES = [70, 40, 10];
const REFRESH_MS = 1000;
/** While this many frames are unacknowledged, Chrome drops new ones, and never makes up for them. */
const MAX_IN_FLIGHT = 3;
/** With no frame for this long, the page counts as still. */
const STILL_MS = 250;

/** Films the current tab while somebody asks for frames. It keeps one frame, in memory. */
export class LiveView {
  #changes = new Changes();
  #latest: BrowserFrame | null = null;
  #serial = 0;
  #filmed: Tab | null = null;
  #quality = 0;
  #unacknowledged: number[] = [];
  /** How many frames have come since the film last started. */
  #received = 0;
  #stopTimer?: ReturnType<typeof setTimeout>;
  #refreshTimer?: ReturnType<typeof setInterval>;

  /** `refresh` is called now and then while it films, for what changes with no event. */
  constructor(private current: () => Tab | undefined, private refresh: () => void) {}

  async next(after: number): Promise<BrowserFrame | null> {
    clearTimeout(this.#stopTimer);
    this.#stopTimer = setTimeout(() => this.stop(), 2 * FRAME_WAIT_MS);
    this.#film(this.current() ?? null);
    for (const sessionId of this.#unacknowledged.splice(0)) {
      this.#filmed?.devtools.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
    }
    const isNew = () => (this.#latest?.serial ?? 0) > after;
    if (await this.#changes.until(isNew, { ms: STILL_MS })) return this.#latest;
    // The page's last change may have been dropped. A new film begins with the page as it is.
    if (this.#received >= MAX_IN_FLIGHT) this.#restart();
    return await this.#changes.until(isNew, { ms: FRAME_WAIT_MS - STILL_MS }) ? this.#latest : null;
  }

  /** For when another tab may have become the current one. */
  follow(): void {
    if (this.#filmed) this.#film(this.current() ?? null);
  }

  stop(): void {
    clearTimeout(this.#stopTimer);
    this.#film(null);
  }

  #film(tab: Tab | null): void {
    if (tab === this.#filmed) return;
    clearInterval(this.#refreshTimer);
    if (tab) this.#refreshTimer = setInterval(this.refresh, REFRESH_MS);
    this.#restart(tab);
  }

  #restart(tab = this.#filmed): void {
    this.#filmed?.devtools.off("Page.screencastFrame", this.#onFrame)
      .send("Page.stopScreencast").catch(() => {});
    [this.#filmed, this.#latest, this.#unacknowledged, this.#received] = [tab, null, [], 0];
    tab?.devtools.on("Page.screencastFrame", this.#onFrame).send("Page.startScreencast", {
      format: "jpeg",
      quality: QUALITIES[this.#quality],
      maxWidth: MAX_FRAME_SIDE,
      maxHeight: MAX_FRAME_SIDE,
    }).catch(() => {});
  }

  #onFrame = ({ data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent): void => {
    this.#unacknowledged.push(sessionId);
    this.#received++;
    if (data.length <= MAX_IMAGE_LENGTH) {
      // From the clock, so that it keeps rising when a new browser takes this one's place.
      const serial = this.#serial = Math.max(this.#serial + 1, Date.now());
      this.#latest = { serial, data, width: metadata.deviceWidth, height: metadata.deviceHeight };
      this.#changes.notify();
    } else if (this.#quality < QUALITIES.length - 1) {
      this.#quality++;
      this.#restart();
    }
  };
}
