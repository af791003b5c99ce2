import type { Needs } from "../../core/feature.ts";

export const SHIP_NEEDS = [
  "agents",
  "changes",
  "clock",
  "database",
  "home",
  "hooks",
  "loginShell",
  "projects",
  "queues",
  "settings",
  "sheets",
  "steering",
  "tabs",
  "window",
] as const;

export type ShipHost = Needs<typeof SHIP_NEEDS>;
