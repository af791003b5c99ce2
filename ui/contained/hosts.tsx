import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { call } from "../link/daemon.ts";
import { attempt, note } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { GrantButton } from "../sheets/grant_button.tsx";

export function AllowButton(
  { repo, host, onAllowed }: { repo: string; host: string; onAllowed?(): void },
): JSX.Element {
  const grant = async () => {
    if (!await attempt(call("contained.grant", { repo, host }))) return;
    note("Allowed. Ask the agent to try again.");
    onAllowed?.();
  };
  return (
    <GrantButton
      key={`${repo} ${host}`}
      label="Allow for project"
      onGrant={grant}
      onIgnored={() => note("Click the button once it has lit up. Keys never allow.")}
    />
  );
}

/** A project's hosts, and a field for one more. */
export function Hosts({ repo, hosts }: { repo: string; hosts: string[] }): JSX.Element {
  const typed = useSignal("");
  return (
    <ul class="grant-list">
      {hosts.map((host) => (
        <li key={host}>
          <code>{oneLine(host)}</code>
          <button
            type="button"
            class="button"
            aria-label={`Revoke ${oneLine(host)}`}
            onClick={() => attempt(call("contained.revoke", { repo, host }))}
          >
            Revoke
          </button>
        </li>
      ))}
      <li>
        <input
          class="field"
          aria-label="Another host"
          placeholder="Another host, such as localhost:5432"
          spellcheck={false}
          value={typed.value}
          onInput={({ currentTarget }) => typed.value = currentTarget.value}
        />
        {typed.value.trim() && (
          <AllowButton
            repo={repo}
            host={typed.value}
            onAllowed={() => typed.value = ""}
          />
        )}
      </li>
    </ul>
  );
}
