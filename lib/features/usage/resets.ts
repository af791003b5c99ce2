import { DAY_MS } from "../../base/async/clock.ts";

/** Such as "at 15:00", or for a later time "on Friday at 15:00". The page loads this. */
export function resetWords(resetsAt: number, now: number): string {
  const date = new Date(resetsAt);
  const time = date.toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" });
  const isSoon = resetsAt - now < DAY_MS / 2;
  return isSoon
    ? `at ${time}`
    : `on ${date.toLocaleDateString("en", { weekday: "long" })} at ${time}`;
}
