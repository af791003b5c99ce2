import type { Needs } from "../../core/feature.ts";

export const CONTAINED_NEEDS = [
  "agents",
  "changes",
  "clock",
  "feed",
  "home",
  "hooks",
  "install",
  "launchService",
  "loginShell",
  "projects",
  "settings",
  "sheets",
  "steering",
  "tabs",
] as const;

export type ContainedHost = Needs<typeof CONTAINED_NEEDS>;
