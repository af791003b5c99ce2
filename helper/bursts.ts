import type { Clock } from "../lib/base/async/clock.ts";
import { type Desktop, OUTLINE_WIDTH } from "./desktop/desktop.ts";
import { grown, type Rect } from "./geometry.ts";
import { displayOf } from "./desktop/display_of.ts";
import { picture, THUMBNAIL } from "./image/picture.ts";
import type { Link } from "./link.ts";
import type { Session } from "./session.ts";

/** Long enough for the model to think between two calls. */
export const BURST_IDLE_MS = 20_000;
/** The preview is taken this long after a call, when the app has drawn its result. */
const FRAME_DELAY_MS = 400;

/** The window's `--blob-N` colours. */
export const COLOURS = [
  ...[0x5fcfbf, 0xf59fb4, 0x8db9fa, 0xf3cb6b, 0xbea4f6],
  ...[0x9bd57f, 0xf8a878, 0x7dd3ee, 0xe6a0e4, 0xcdd671],
];

interface BurstNeeds {
  clock: Clock;
  desktop: Desktop;
  link: Pick<Link, "call" | "tell">;
  onChange(): void;
  onEnd(session: Session): void;
  onStop(session: Session): void;
}

interface Burst {
  area: Rect;
  isBusy: boolean;
  cancelIdle?(): void;
  cancelFrame?(): void;
}

/** Who is driving, and what shows it: the face, the outline and the preview. */
export class Bursts {
  #bursts = new Map<Session, Burst>();
  #drawn = "[]";

  constructor(private host: BurstNeeds) {}

  get sessions(): Session[] {
    return [...this.#bursts.keys()];
  }

  /** Starts a burst, or goes on with one, until `idle`. `area` is the part of the screen in use. */
  busy(session: Session, area: Rect): void {
    let burst = this.#bursts.get(session);
    if (!burst) {
      this.#bursts.set(session, burst = { area, isBusy: true });
      this.#announce(session, burst);
      this.host.onChange();
    }
    burst.cancelIdle?.();
    Object.assign(burst, { area, isBusy: true });
    this.#outline();
  }

  /** Keeps a burst going, if there is one, until `idle`. */
  hold(session: Session): void {
    const burst = this.#bursts.get(session);
    if (burst) this.busy(session, burst.area);
  }

  idle(session: Session): void {
    const { clock } = this.host;
    const burst = this.#bursts.get(session);
    if (!burst) return;
    burst.isBusy = false;
    burst.cancelIdle?.();
    burst.cancelIdle = clock.after(BURST_IDLE_MS, () => this.end(session));
    burst.cancelFrame ??= clock.after(FRAME_DELAY_MS, () => this.#sendFrame(session, burst));
  }

  end(session: Session): void {
    const burst = this.#bursts.get(session);
    if (!burst) return;
    burst.cancelIdle?.();
    burst.cancelFrame?.();
    this.#bursts.delete(session);
    this.host.link.tell("rest", { agent: session.driver.agent });
    this.#outline();
    this.host.onEnd(session);
    this.host.onChange();
  }

  async #announce(session: Session, burst: Burst): Promise<void> {
    const why = await this.host.link.call("drive", { agent: session.driver.agent })
      .catch(() => null);
    if (why === "stopped") return this.host.onStop(session);
    if (this.#bursts.get(session) !== burst) return;
    if (why === "turn-over" && burst.isBusy) await this.#announce(session, burst);
    else this.end(session);
  }

  async #sendFrame(session: Session, burst: Burst): Promise<void> {
    const { desktop, link } = this.host;
    burst.cancelFrame = undefined;
    const windows = desktop.windows().filter((window) => session.sees(window));
    const frame = await picture(desktop, { windows, area: burst.area, limit: THUMBNAIL })
      .catch(() => null);
    if (frame && this.#bursts.get(session) === burst) {
      link.tell("frame", { agent: session.driver.agent, png: frame.png });
    }
  }

  #outline(): void {
    const { desktop } = this.host;
    const displays = desktop.displays();
    const used = Map.groupBy(this.#bursts, ([, { area }]) => displayOf(displays, area));
    // Agents that share a display get one outline inside another.
    const outlines = [...used].flatMap(([{ bounds }, bursts]) =>
      bursts.map(([{ driver }], index) => ({
        bounds: grown(bounds, -index * OUTLINE_WIDTH),
        colour: COLOURS[driver.look % COLOURS.length],
      }))
    );
    if (JSON.stringify(outlines) === this.#drawn) return;
    this.#drawn = JSON.stringify(outlines);
    desktop.outline(outlines);
  }
}
