import type { Needs } from "../../core/feature.ts";

export const SKILLS_NEEDS = [
  "agents",
  "changes",
  "feed",
  "home",
  "lifecycle",
  "loginShell",
  "settings",
  "sheets",
  "steering",
] as const;

export type SkillsHost = Needs<typeof SKILLS_NEEDS>;
