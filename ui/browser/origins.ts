/** What an agent's browser has been granted, beside its own dev addresses. */
import { signal } from "@preact/signals";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { GrantScope } from "../../lib/features/browser/api.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";

interface Grant {
  origin: string;
  scope: GrantScope;
}

/** Whether the Browser tab in view shows its list of origins. */
export const originsAreShown = signal(false);

export function grantsOf({ repo, browser }: AgentState): Grant[] {
  const sealed = state.value.projects.find((project) => project.repo === repo)?.origins ?? [];
  return [...new Set([...browser?.once ?? [], ...sealed])].map((origin) => (
    { origin, scope: sealed.includes(origin) ? "project" : "once" }
  ));
}

export function revokeForProject(repo: string, origin: string): void {
  attempt(call("project.revokeOrigin", { repo, origin }));
}

/** Takes back both kinds of grant, also from an agent that is stopped. */
export function revoke({ id, repo, browser }: AgentState, origin: string): void {
  if (browser) attempt(call("browser.revoke", { id, origin }));
  else revokeForProject(repo, origin);
}
