/** What a contained agent can reach, and what it was kept from. */
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { PORTS_EACH } from "../../lib/base/limits.ts";
import { state } from "../model/state.ts";
import { oneLine } from "../model/words.ts";
import { AllowButton, Hosts } from "./hosts.tsx";

const DOES = { read: "Reading", write: "Writing", search: "Searching", tool: "The tool" };

export function ContainedTab({ agent }: { agent: AgentState }): JSX.Element | null {
  const { repo, port, containment } = agent;
  if (!containment) return null;
  const { backEnd, holdsFiles, ports, takenPorts, withheld, blocked, stopped } = containment;
  const hosts = state.value.projects.find((project) => project.repo === repo)?.hosts ?? [];
  return (
    <div class="contained-tab" tabIndex={0} role="group" aria-label="Contained">
      <section>
        <h2>What was stopped</h2>
        {blocked.length + stopped.length === 0 && (
          <p class="faint">
            No host or tool call so far. A command that is kept from a file fails in its own output.
          </p>
        )}
        <ul class="grant-list">
          {blocked.map(({ origin, why }) => (
            <li key={`${origin} ${why}`} class="blocked" aria-label={oneLine(origin)}>
              <code>{oneLine(origin)}</code>
              {why === "not-granted"
                ? <AllowButton repo={repo} host={origin} />
                : <span class="attention">Leads to a private address. Type that to allow it.</span>}
            </li>
          ))}
          {stopped.map(({ does, what }) => (
            <li key={`${does} ${what}`}>
              <span>
                {DOES[does]} <code>{oneLine(what)}</code>
              </span>
            </li>
          ))}
        </ul>
      </section>
      <section>
        <h2>Hosts that it can reach</h2>
        <Hosts repo={repo} hosts={hosts} />
      </section>
      <section>
        <h2>What else it can reach</h2>
        <dl>
          <dt>Writes</dt>
          <dd>
            Its worktree, and a temporary folder and package caches of its own.{" "}
            {holdsFiles ? "Not the files there that a CLI or git would run." : (
              <b class="attention">
                This sandbox cannot protect files that a CLI or git would run.
              </b>
            )}
          </dd>
          <dt>Git</dt>
          <dd>Its own branch. It cannot push.</dd>
          <dt>Reads</dt>
          <dd>The system, your toolchains and its repository. Nothing else of your home folder.</dd>
          <dt>Ports</dt>
          <dd>
            {port}–{port + PORTS_EACH - 1}.
            {ports.length > 0 && ` It serves ${ports.map((one) => `localhost:${one}`).join(", ")}.`}
            {takenPorts.length > 0 && (
              <span class="attention">
                {` No browser reaches its server on ${
                  takenPorts.join(", ")
                }, which something else on this computer uses.`}
              </span>
            )}
          </dd>
          {withheld.length > 0 && (
            <>
              <dt>Variables</dt>
              <dd>
                <details>
                  <summary>Its commands go without {withheld.length} of your shell's.</summary>
                  <code>{oneLine(withheld.join(" "))}</code>
                </details>
              </dd>
            </>
          )}
          <dt>Sandbox</dt>
          <dd>
            {backEnd ? `${backEnd}, tried at its start.` : "It is set up when the agent starts."}
          </dd>
        </dl>
      </section>
    </div>
  );
}
