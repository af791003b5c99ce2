import type { Needs } from "../../core/feature.ts";

export const ARCHIVE_NEEDS = [
  "agents",
  "home",
  "hooks",
  "lifecycle",
  "projects",
  "settings",
  "sheets",
] as const;

export type ArchiveHost = Needs<typeof ARCHIVE_NEEDS>;
