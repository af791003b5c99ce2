import type { Feature } from "../model/registry.ts";
import { PathSetting } from "./path_setting.tsx";

export const claudeFeature: Feature = {
  parts: { programSettings: () => <PathSetting /> },
};
