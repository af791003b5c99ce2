import { DAY_MS } from "../../base/async/clock.ts";
import { timeWords } from "../../base/text/times.ts";

/** Such as "at 15:00", or for a later time "on Friday at 15:00". The page loads this. */
export function resetWords(resetsAt: number, now: number): string {
  const at = `at ${timeWords(resetsAt, "time")}`;
  return resetsAt - now < DAY_MS / 2 ? at : `on ${timeWords(resetsAt, "weekday")} ${at}`;
}
