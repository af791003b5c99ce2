/** For a toolkit that cannot be waited on: short rests while something happens, long ones otherwise. */
import type { Rest } from "../../os/desktop/desktop.ts";

const BUSY_MS = 2;
const FOCUSED_MS = 12;
const BACKGROUND_MS = 50;
/** How long the pace stays quick after the last activity. */
const LINGER_MS = 400;

export function timedRest(isFocused: () => boolean): Rest {
  let busyUntil = performance.now() + LINGER_MS;
  let end = () => {};
  const isBusy = () => performance.now() < busyUntil;
  return {
    take: () =>
      new Promise((resolve) => {
        const timer = setTimeout(
          resolve,
          isBusy() ? BUSY_MS : isFocused() ? FOCUSED_MS : BACKGROUND_MS,
        );
        end = () => resolve(clearTimeout(timer));
      }),
    cutShort() {
      if (!isBusy()) end();
      busyUntil = performance.now() + LINGER_MS;
    },
  };
}
