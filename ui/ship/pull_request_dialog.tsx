import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Check } from "../../lib/core/git/github.ts";
import { closeOverlay } from "../model/navigation.ts";
import { oneLine } from "../model/words.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { openLink } from "../terminal/links.ts";
import { CHECK_LOOKS, countChecks, PULL_REQUEST_WORDS } from "./marks.ts";
import { askRemote } from "./refresh.ts";
import { shipSteps } from "./ship_actions.ts";

const ORDER = Object.keys(CHECK_LOOKS);

export function PullRequestDialog({ agent }: { agent: AgentState }): JSX.Element | null {
  const pullRequest = agent.marks?.pullRequest;
  useEffect(() => pullRequest ? askRemote(agent.id) : closeOverlay(), [!pullRequest]);
  if (!pullRequest) return null;
  const { number, url, state } = pullRequest;
  const checks = pullRequest.checks.toSorted((a, b) =>
    ORDER.indexOf(a.state) - ORDER.indexOf(b.state)
  );
  const send = shipSteps(agent).checks;
  return (
    <Dialog label="Pull request" class="ship" onClose={closeOverlay}>
      <header class="dialog-header">
        <h2>
          Pull request #{number} <span class="faint">· {PULL_REQUEST_WORDS[state]}</span>
        </h2>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <div class="dialog-body">
        <p class="clip muted">{oneLine(url)}</p>
        {checks.length === 0
          ? <p class="muted">GitHub reports no checks. If you have just pushed, they may follow.</p>
          : (
            <ul class="boxed-list" aria-label="Checks" tabIndex={0}>
              {checks.map((check, i) => <CheckRow key={i} {...check} />)}
            </ul>
          )}
      </div>
      <footer class="dialog-footer">
        <button type="button" class="button" data-autofocus onClick={() => openLink(url)}>
          <Icon name="external" /> Open on GitHub
        </button>
        {countChecks(agent.marks, "failing") > 0 && (
          <button
            type="button"
            class="button primary"
            onClick={() => {
              closeOverlay();
              send.run();
            }}
          >
            <Icon name="send" /> {send.label}
          </button>
        )}
      </footer>
    </Dialog>
  );
}

function CheckRow({ name, state, url }: Check): JSX.Element {
  const { icon, tone } = CHECK_LOOKS[state];
  return (
    <li>
      <span class={`mark ${tone}`}>
        <Icon name={icon} />
      </span>
      <span class="spacer clip">{oneLine(name)}</span>
      <span class={tone}>{state}</span>
      {url && (
        <IconButton
          icon="external"
          label={`Open ${oneLine(url)}`}
          onClick={() => openLink(url)}
        />
      )}
    </li>
  );
}
