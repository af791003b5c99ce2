import type { JSX } from "preact";
import type { Project } from "../../lib/apps/daemon/api.ts";
import { oneLine } from "../model/words.ts";
import { Setting } from "../settings/controls.tsx";
import { revokeForProject } from "./origins.ts";

/** The row of a project's settings that lists its sealed origins. */
export function ProjectOrigins({ project: { repo, origins } }: { project: Project }): JSX.Element {
  const hint = origins.length > 0
    ? "Its agents' browsers may reach these, beside their own dev addresses."
    : "Its agents' browsers reach only their own dev addresses. Allow more from a Browser tab.";
  return (
    <Setting label="Browser origins" hint={hint}>
      {origins.length > 0 && (
        <ul class="grant-list">
          {origins.map((origin) => (
            <li key={origin}>
              <code>{oneLine(origin)}</code>
              <button
                type="button"
                class="button"
                aria-label={`Revoke ${oneLine(origin)}`}
                onClick={() => revokeForProject(repo, origin)}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      )}
    </Setting>
  );
}
