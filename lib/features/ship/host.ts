import type { Needs } from "../../core/feature.ts";

export const SHIP_NEEDS = [
  "agents",
  "changes",
  "clock",
  "home",
  "hooks",
  "loginShell",
  "projects",
  "settings",
  "sheets",
  "steering",
  "window",
] as const;

export type ShipHost = Needs<typeof SHIP_NEEDS>;
