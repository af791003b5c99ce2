/** A private X display, on which a key is timed until the screen shows its effect. */
import { delay } from "../../../lib/base/async/deadline.ts";
import type { Environment } from "../../../lib/os/platform/system.ts";
import { support } from "../support.ts";

const GIVE_UP_MS = 30_000;

export interface Point {
  x: number;
  y: number;
}

export interface Display extends AsyncDisposable {
  env: Environment;
  /** Presses the keys, named by keysym, together. */
  press(...keys: string[]): void;
  /** Waits for a patch of the `#rrggbb` colour, and gives its middle. */
  find(colour: string): Promise<Point>;
  /** The milliseconds from the start of `act` until the point has the colour. */
  time(act: () => unknown, until: { point: Point; colour: string }): Promise<number>;
  closeWindow(): Promise<void>;
}

export async function openDisplay(): Promise<Display> {
  const { startDesktop } = await support("window/desktop.ts");
  const { openUser } = await support("computer/support/user.ts");
  const { eventually } = await support("support/waiting.ts");
  const desktop = await startDesktop();
  const user = openUser(desktop.env.DISPLAY);
  return {
    env: desktop.env,
    press: user.press,
    async find(colour) {
      await eventually(() => desktop.pointsOf(colour).length > 100, colour);
      const points: Point[] = desktop.pointsOf(colour);
      const [first, last] = [points[0], points.at(-1)!];
      return { x: first.x + last.x >> 1, y: first.y + last.y >> 1 };
    },
    async time(act, { point, colour }) {
      const start = performance.now();
      const acting = act();
      while (desktop.colourAt(point) !== colour) {
        if (performance.now() - start > GIVE_UP_MS) throw new Error(`${colour} was not drawn.`);
        await delay(0);
      }
      const time = performance.now() - start;
      await acting;
      return time;
    },
    async closeWindow() {
      await desktop.press("alt+F4");
      await eventually(async () => !await desktop.activeTitle(), "no window");
    },
    async [Symbol.asyncDispose]() {
      user.close();
      await desktop[Symbol.asyncDispose]();
    },
  };
}
