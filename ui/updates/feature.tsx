import type { Feature } from "../model/registry.ts";
import { UpdateSettings } from "./update_settings.tsx";

export const updatesFeature: Feature = {
  parts: { settingsBottom: () => <UpdateSettings /> },
};
