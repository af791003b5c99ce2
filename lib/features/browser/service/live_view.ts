import type { Protocol } from "puppeteer-core";
import { Changes } from "../../../base/async/changes.ts";
import type { BrowserFrame } from "../api.ts";
import { FRAME_WAIT_MS, MAX_FRAME_SIDE, MAX_IMAGE_LENGTH } from "../limits.ts";
import type { Tab } from "./tab.ts";

const QUALITIES = [70, 40, 10];
const REFRESH_MS = 1000;

/** Films the current tab while somebody asks for frames. It keeps one frame, in memory. */
export class LiveView {
  #changes = new Changes();
  #latest: BrowserFrame | null = null;
  #serial = 0;
  #filmed: Tab | null = null;
  #quality = 0;
  /** Chrome sends no more frames until it hears that these were taken. */
  #unacknowledged: number[] = [];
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
    return await this.#changes.until(isNew, { ms: FRAME_WAIT_MS }) ? this.#latest : null;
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
    this.#filmed?.devtools.off("Page.screencastFrame", this.#onFrame)
      .send("Page.stopScreencast").catch(() => {});
    [this.#filmed, this.#latest, this.#unacknowledged] = [tab, null, []];
    tab?.devtools.on("Page.screencastFrame", this.#onFrame).send("Page.startScreencast", {
      format: "jpeg",
      quality: QUALITIES[this.#quality],
      maxWidth: MAX_FRAME_SIDE,
      maxHeight: MAX_FRAME_SIDE,
    }).catch(() => {});
  }

  #onFrame = ({ data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent): void => {
    this.#unacknowledged.push(sessionId);
    if (data.length <= MAX_IMAGE_LENGTH) {
      // From the clock, so that it keeps rising when a new browser takes this one's place.
      const serial = this.#serial = Math.max(this.#serial + 1, Date.now());
      this.#latest = { serial, data, width: metadata.deviceWidth, height: metadata.deviceHeight };
      this.#changes.notify();
    } else if (this.#quality < QUALITIES.length - 1) {
      const tab = this.#filmed;
      this.#quality++;
      this.#film(null);
      this.#film(tab);
    }
  };
}
