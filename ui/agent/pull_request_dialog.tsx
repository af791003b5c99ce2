import type { JSX } from "preact";
import type { Agent, PullRequestPreview } from "../../lib/ipc/protocol.ts";
import { visible } from "../../lib/text/visible.ts";
import { call } from "../link/daemon.ts";
import { closeOverlay } from "../model/navigation.ts";
import { plural } from "../model/words.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { useRequest } from "../parts/use_request.ts";

export function PullRequestDialog({ agent }: { agent: Agent }): JSX.Element {
  const { value, failure } = useRequest(() => call("agent.pr", { id: agent.id }), [agent.id]);
  return (
    <Dialog label="Pull request preview" onClose={closeOverlay}>
      <header class="dialog-header">
        <h2>Pull request preview</h2>
      </header>
      <div class="dialog-body pull-request" tabIndex={0} role="group" aria-label="Preview">
        {value && <Preview {...value} />}
        {failure && <p class="failure" role="alert">{failure}</p>}
        {!value && !failure && <p class="muted">Reading the branch…</p>}
      </div>
      <footer class="dialog-footer">
        <p class="spacer faint">This is a preview. Nothing is pushed.</p>
        <button type="button" class="button" data-autofocus onClick={closeOverlay}>Done</button>
      </footer>
    </Dialog>
  );
}

function Preview(preview: PullRequestPreview): JSX.Element {
  const { title, branch, base, remote, commits, moreCommits } = preview;
  return (
    <>
      <div>
        <h3>{visible(title)}</h3>
        <p class="pull-request-route muted">
          <code>{visible(branch)}</code>
          <Icon name="right" size={12} />
          <code>{visible(base)}</code>
          {remote ? `on ${visible(remote)}` : "with no remote"}
        </p>
      </div>
      {commits.length === 0
        ? <p class="muted">The branch has no commits yet. Ask the agent to commit its work.</p>
        : (
          <ol aria-label="Commits">
            {commits.map(({ id, subject }) => (
              <li key={id}>
                <span>{visible(subject)}</span>
                <code class="faint">{id.slice(0, 7)}</code>
              </li>
            ))}
            {moreCommits > 0 && <li class="faint">and {plural(moreCommits, "more commit")}</li>}
          </ol>
        )}
    </>
  );
}
