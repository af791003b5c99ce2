/** The page's features. Where several add to one place, they come in this order. */
import { archiveFeature } from "./archive/feature.tsx";
import { browserFeature } from "./browser/feature.tsx";
import { computerFeature } from "./computer/feature.tsx";
import { containedFeature } from "./contained/feature.tsx";
import { friendsFeature } from "./friends/feature.tsx";
import { historyFeature } from "./history/feature.tsx";
import { prompting } from "./queue/prompting.tsx";
import { opinionFeature } from "./opinion/feature.tsx";
import { reviewFeature } from "./review/feature.tsx";
import { shipFeature } from "./ship/feature.tsx";
import { skillsFeature } from "./skills/feature.tsx";
import { turnsFeature } from "./turns/feature.tsx";
import { updatesFeature } from "./updates/feature.tsx";
import { usageFeature } from "./usage/feature.tsx";

export const FEATURES = [
  prompting,
  shipFeature,
  reviewFeature,
  opinionFeature,
  turnsFeature,
  computerFeature,
  containedFeature,
  skillsFeature,
  browserFeature,
  usageFeature,
  archiveFeature,
  historyFeature,
  friendsFeature,
  updatesFeature,
];
