import type { Preferences } from "../../lib/apps/daemon/api.ts";
import { MAX_FONT_SIZE, MIN_FONT_SIZE } from "../../lib/base/limits.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "./toasts.ts";

export function setPreferences(change: Partial<Preferences>): void {
  attempt(call("preferences.set", change));
}

export function setFontSize(size: number): void {
  setPreferences({ fontSize: Math.max(MIN_FONT_SIZE, Math.min(MAX_FONT_SIZE, size)) });
}
