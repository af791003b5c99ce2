import type { Needs } from "../../core/feature.ts";

export const ARCHIVE_NEEDS = [
  "agents",
  "clock",
  "home",
  "hooks",
  "lifecycle",
  "projects",
  "settings",
  "sheets",
  "tabs",
] as const;

export type ArchiveHost = Needs<typeof ARCHIVE_NEEDS>;
