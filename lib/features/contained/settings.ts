/** Sealed, for each project. */
import type { Settings } from "../../core/settings/settings.ts";

/** The origins that its contained agents' commands may reach. */
export function hostsOf(settings: Settings, repo: string): string[] {
  return settings.get(`contained-hosts:${repo}`)?.split(" ") ?? [];
}

export function setHosts(settings: Settings, repo: string, origins: string[]): Promise<void> {
  return settings.set(`contained-hosts:${repo}`, [...new Set(origins)].join(" ") || undefined);
}

/** Whether the owner has answered the sheet about registries, or accepted a weaker sandbox. */
type Answer = "registries" | "weaker";

export function hasAnswered(settings: Settings, repo: string, answer: Answer): boolean {
  return settings.get(`contained-${answer}:${repo}`) === "on";
}

export function setAnswered(settings: Settings, repo: string, answer: Answer): Promise<void> {
  return settings.set(`contained-${answer}:${repo}`, "on");
}

export async function forgetProject(settings: Settings, repo: string): Promise<void> {
  for (const name of ["hosts", "registries", "weaker"]) {
    await settings.set(`contained-${name}:${repo}`, undefined);
  }
}
