import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { PORTS_EACH } from "../../lib/base/limits.ts";
import type { BlockedOrigin, GrantScope } from "../../lib/features/browser/api.ts";
import { call } from "../link/daemon.ts";
import { attempt, note } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { GrantButton } from "../sheets/grant_button.tsx";
import { grantsOf, revoke } from "./origins.ts";

const SCOPES: Record<GrantScope, { label: string; lasts: string }> = {
  once: { label: "Allow once", lasts: "Until this agent stops" },
  project: { label: "Allow for project", lasts: "For the whole project" },
};

function whyBlocked({ why, through }: BlockedOrigin): string {
  if (why === "another-agent") return "This is another agent's server.";
  if (why === "not-granted") return "A page asked for it, and it is not granted.";
  return `${oneLine(through ?? "A granted name")} leads here, to this computer or its network.`;
}

export function OriginsPanel({ agent }: { agent: AgentState }): JSX.Element {
  const { id, port } = agent;
  const blocked = agent.browser?.blocked ?? [];
  const grants = grantsOf(agent);
  const ignored = useSignal(false);
  const grant = async (origin: string, scope: GrantScope) => {
    ignored.value = false;
    if (await attempt(call("browser.grant", { id, origin, scope }))) {
      note("Allowed. The page may need a reload.");
    }
  };

  return (
    <aside class="origins" aria-label="Origins">
      <div class="origins-lists" tabIndex={0} role="group" aria-label="Blocked and allowed">
        <h2>Blocked</h2>
        {blocked.length === 0 && (
          <p class="faint">Nothing. What a page is kept from shows here, for you to allow.</p>
        )}
        <ul>
          {blocked.map((one) => (
            // A page can reorder the list, and a button must never come to grant something else.
            <li key={JSON.stringify(one)} class="origin blocked" aria-label={oneLine(one.origin)}>
              <code>{oneLine(one.origin)}</code>
              <p class={one.why === "not-granted" ? "faint" : "attention"}>{whyBlocked(one)}</p>
              <div>
                {(["once", "project"] as const).map((scope) => (
                  <GrantButton
                    key={scope}
                    label={SCOPES[scope].label}
                    onGrant={() => grant(one.origin, scope)}
                    onIgnored={() => ignored.value = true}
                  />
                ))}
              </div>
            </li>
          ))}
        </ul>
        <h2>Allowed</h2>
        <ul>
          <li class="origin">
            <code>localhost:{port}–{port + PORTS_EACH - 1}</code>
            <p class="faint">And any port that this agent serves</p>
          </li>
          {grants.map(({ origin, scope }) => (
            <li key={origin} class="origin granted">
              <code>{oneLine(origin)}</code>
              <p class="faint">{SCOPES[scope].lasts}</p>
              <button
                type="button"
                class="button"
                aria-label={`Revoke ${oneLine(origin)}`}
                onClick={() => revoke(agent, origin)}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      </div>
      <p class="origins-hint attention" role="status">
        {ignored.value && "Click the button once it has lit up. Keys never allow."}
      </p>
    </aside>
  );
}
