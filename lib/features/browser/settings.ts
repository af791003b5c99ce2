/** Sealed: what a project's browsers may reach, beside their own dev addresses. */
import type { Settings } from "../../core/settings/settings.ts";

export function originsOf(settings: Settings, repo: string): string[] {
  return settings.get(`browser-origins:${repo}`)?.split(" ") ?? [];
}

export function setOrigins(settings: Settings, repo: string, origins: string[]): Promise<void> {
  return settings.set(`browser-origins:${repo}`, origins.join(" ") || undefined);
}
