/** How the window writes statuses, times and paths. */
import type { Status } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";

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

/** Such as "840 kB" or "1.2 GB". */
export function fileSize(bytes: number): string {
  const power = Math.max(1, Math.min(4, Math.floor(Math.log10(bytes * 1.0005 || 1) / 3)));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 1 && amount < 10 ? 1 : 0)} ${" kMGT"[power]}B`;
}

/** Outside text where a line break could pass for another item. */
export function oneLine(text: string): string {
  return /^[ -~]*$/.test(text) ? text : visible(text).replaceAll("\n", "<U+000A>");
}

export function shortenHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}
