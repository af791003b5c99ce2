const DAY_MS = 24 * 60 * 60 * 1000;

/** Such as "at 15:00", or for a later time "on Friday at 15:00". The page loads this. */
export function resetWords(resetsAt: number, now: number): string {
  const date = new Date(resetsAt);
  const time = date.toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" });
  const isSoon = resetsAt - now < DAY_MS / 2;
  return isSoon
    ? `at ${time}`
    : `on ${date.toLocaleDateString("en", { weekday: "long" })} at ${time}`;
}
