/** How the window writes statuses, times and paths. */
import type { Status } from "../../lib/ipc/protocol.ts";

export const STATUS_WORDS: Record<Status, string> = {
  "starting": "Starting",
  "working": "Working",
  "needs-you": "Needs you",
  "idle": "Idle",
  "failed": "Failed",
  "stopped": "Stopped",
  "archived": "Archived",
};

/** Such as "now", "5m", "3h" or "2d". */
export function age(since: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(since)) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`;
}

/** Such as "1:05". */
export function countdown(deadline: string, now: number): string {
  const seconds = Math.max(0, Math.ceil((Date.parse(deadline) - now) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shortenHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}
