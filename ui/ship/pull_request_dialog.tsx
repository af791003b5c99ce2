import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Check } from "../../lib/features/ship/api.ts";
import { call } from "../link/daemon.ts";
import type { ButtonAction } from "../model/action.ts";
import { closeOverlay } from "../model/navigation.ts";
import { oneLine, plural } from "../model/words.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { MarkWords } from "../parts/mark_words.tsx";
import { useRequest } from "../parts/use_request.ts";
import { openLink } from "../terminal/links.ts";
import {
  CHECK_LOOKS,
  countChecks,
  DECISION_LOOKS,
  PULL_REQUEST_WORDS,
  staleWords,
} from "./marks.ts";
import { askRemote } from "./refresh.ts";
import { shipSteps } from "./ship_actions.ts";

const ORDER = Object.keys(CHECK_LOOKS);

export function PullRequestDialog({ agent }: { agent: AgentState }): JSX.Element | null {
  const pullRequest = agent.marks?.pullRequest;
  useEffect(() => pullRequest ? askRemote(agent.id) : closeOverlay(), [!pullRequest]);
  const failing = countChecks(agent.marks, "failing");
  const logs = useRequest(
    () => failing > 0 ? call("ship.logs", { id: agent.id }) : Promise.resolve([]),
    [failing],
  );
  if (!pullRequest) return null;
  const { number, url, state, decision, remarks } = pullRequest;
  const { remote } = agent.marks!;
  const checks = pullRequest.checks.toSorted((a, b) =>
    ORDER.indexOf(a.state) - ORDER.indexOf(b.state)
  );
  const steps = shipSteps(agent);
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
        {remote.problem && <p class="failure" role="alert">{staleWords(remote)}</p>}
        {(decision || remarks > 0) && (
          <p class="route">
            {decision && <MarkWords kind="review" {...DECISION_LOOKS[decision]} />}
            <span class="spacer muted">{remarks > 0 && plural(remarks, "open comment")}</span>
            {remarks > 0 && <StepButton step={steps.comments} />}
          </p>
        )}
        {checks.length === 0
          ? <p class="muted">GitHub reports no checks. If you have just pushed, they may follow.</p>
          : (
            <ul class="boxed-list" aria-label="Checks" tabIndex={0}>
              {checks.map((check, i) => <CheckRow key={i} {...check} />)}
            </ul>
          )}
        {logs.failure && !remote.problem && <p class="failure">{logs.failure}</p>}
        {logs.value?.filter(({ log }) => log).map(({ name, log }, i) => (
          <Log key={i} name={name} log={log} />
        ))}
      </div>
      <footer class="dialog-footer">
        <button type="button" class="button" data-autofocus onClick={() => openLink(url)}>
          <Icon name="external" /> Open on GitHub
        </button>
        {state === "draft" && <StepButton step={steps.ready} />}
        {state === "open" && <StepButton step={steps.mergeThere} />}
        {failing > 0 && <StepButton step={steps.checks} isPrimary />}
      </footer>
    </Dialog>
  );
}

function StepButton({ step, isPrimary }: { step: ButtonAction; isPrimary?: boolean }): JSX.Element {
  const run = () => {
    closeOverlay();
    step.run();
  };
  return (
    <button type="button" class={isPrimary ? "button primary" : "button"} onClick={run}>
      <Icon name={step.icon} /> {step.short}
    </button>
  );
}

function Log({ name, log }: { name: string; log: string }): JSX.Element {
  const element = useRef<HTMLPreElement>(null);
  useEffect(() => element.current!.scrollTo(0, element.current!.scrollHeight), [log]);
  return (
    <figure class="check-log">
      <figcaption class="clip muted">The end of {oneLine(name)}</figcaption>
      <pre ref={element} tabIndex={0}>{log}</pre>
    </figure>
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
