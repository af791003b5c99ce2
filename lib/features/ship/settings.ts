import type { Settings } from "../../core/settings/settings.ts";

/** For each project, of the hooks of one action. */
const MAX_KEPT_LENGTH = 32_000;

/** By path: a hash, and the text if there is one to compare with. */
export type HookFiles = Record<string, { id: string; text?: string }>;

const ACTIONS = ["commit", "push"] as const;

interface Place {
  repo: string;
  action: (typeof ACTIONS)[number];
}

/** Sealed, since an agent that can edit a hook could otherwise edit the record of it too. */
export function lastRun(settings: Settings, { repo, action }: Place): HookFiles {
  return JSON.parse(settings.get(`ran-hooks:${action}:${repo}`) ?? "{}");
}

export async function noteRun(settings: Settings, place: Place, files: HookFiles): Promise<void> {
  let room = MAX_KEPT_LENGTH;
  const kept = JSON.stringify(files, (key, value) => {
    if (key !== "text" || typeof value !== "string") return value;
    if (value.length > room) return undefined;
    room -= value.length;
    return value;
  });
  if (kept === JSON.stringify(lastRun(settings, place))) return;
  await settings.set(`ran-hooks:${place.action}:${place.repo}`, kept);
}

export async function forgetRuns(settings: Settings, repo: string): Promise<void> {
  for (const action of ACTIONS) await settings.set(`ran-hooks:${action}:${repo}`, undefined);
}
