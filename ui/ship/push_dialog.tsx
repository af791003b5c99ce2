import type { JSX } from "preact";
import type { AgentState, Result } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { note, warn } from "../model/toasts.ts";
import { plural } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { useRequest } from "../parts/use_request.ts";
import { openPullRequest } from "./marks.ts";
import { type Message, MessageForm } from "./message_form.tsx";
import { expectChecks } from "./refresh.ts";
import { shipSteps } from "./ship_actions.ts";

export function PushDialog({ agent }: { agent: AgentState }): JSX.Element {
  const { id, marks } = agent;
  const { value: preview, failure } = useRequest(() => call("agent.pr", { id }), [id]);
  const existing = openPullRequest(marks);
  const subjects = preview?.commits.map(({ subject }) => `- ${visible(subject)}`) ?? [];

  const push = async ({ title, body }: Message) => {
    const { pullRequest, problem } = await call("ship.push", { id, title, body });
    if (problem) return warn(`Pushed. ${problem}`);
    expectChecks(id);
    note(pullRequest ? `Pushed to pull request #${pullRequest.number}.` : "Pushed.");
  };

  return (
    <MessageForm
      agent={agent}
      heading={existing ? `Push to pull request #${existing.number}` : "Open a draft pull request"}
      labels={{ title: "Title", body: existing ? undefined : "Description", busy: "Pushing…" }}
      suggested={{ title: agent.title, body: subjects.length > 1 ? subjects.join("\n") : "" }}
      obstacle={failure ?? (preview && obstacleIn(preview))}
      submit={push}
    >
      {preview ? <Commits {...preview} /> : !failure && <p class="muted">Reading the branch…</p>}
      {!!marks?.uncommitted && (
        <p class="route attention">
          <Icon name="alert" />
          <span class="spacer">
            Changes to {plural(marks.uncommitted, "file")} are not committed, and would be left out.
          </span>
          <button type="button" class="button" onClick={shipSteps(agent).commit.run}>
            Commit first
          </button>
        </p>
      )}
    </MessageForm>
  );
}

function obstacleIn({ remote, commits }: Result<"agent.pr">): string | undefined {
  if (!remote) return "The repository has no remote. Add one in the Shell tab, or merge locally.";
  if (commits.length === 0) return "The branch has no commits yet. Commit first.";
}

function Commits({ branch, base, remote, commits, moreCommits }: Result<"agent.pr">): JSX.Element {
  return (
    <>
      <p class="route muted">
        <code>{visible(branch)}</code>
        <Icon name="right" size={12} />
        <code>{visible(base)}</code>
        {remote && `on ${visible(remote)}`}
      </p>
      {commits.length > 0 && (
        <ol class="boxed-list" aria-label="Commits" tabIndex={0}>
          {commits.map(({ id, subject }) => (
            <li key={id}>
              <span class="spacer clip">{visible(subject)}</span>
              <code class="faint">{id.slice(0, 7)}</code>
            </li>
          ))}
          {moreCommits > 0 && <li class="faint">and {plural(moreCommits, "more commit")}</li>}
        </ol>
      )}
    </>
  );
}
