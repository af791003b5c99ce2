import type { JSX } from "preact";
import type { AgentState } from "../../lib/ipc/protocol.ts";
import { visible } from "../../lib/text/visible.ts";
import { copyText } from "../link/host.ts";
import { currentTab, showAgent, tabsOf } from "../model/navigation.ts";
import { note } from "../model/toasts.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { closeTerminal } from "../terminal/terminal_actions.ts";

const ICONS: Record<string, IconName> = { claude: "message", activity: "activity" };

export function TabStrip({ agent }: { agent: AgentState }): JSX.Element {
  const current = currentTab(agent);
  const { terminal } = current;
  const copyBranch = () => {
    copyText(agent.branch);
    note("Copied the branch name.");
  };
  return (
    <div class="tab-strip">
      <div role="tablist" aria-label="Views of this agent" onKeyDown={moveWithArrows}>
        {tabsOf(agent).map(({ key, label }) => (
          <button
            key={key}
            type="button"
            role="tab"
            class="tab"
            aria-selected={key === current.key}
            tabIndex={key === current.key ? 0 : -1}
            onClick={() => showAgent(agent.id, key)}
          >
            <Icon name={ICONS[key] ?? "terminal"} size={14} />
            <span class="clip">{label}</span>
          </button>
        ))}
      </div>
      <span class="spacer" />
      {terminal && terminal.kind !== "claude" && (
        <IconButton
          icon="close"
          label="Close terminal"
          onClick={() => closeTerminal(agent.id, terminal)}
        />
      )}
      <button type="button" class="branch" title="Copy the branch name" onClick={copyBranch}>
        <Icon name="branch" size={14} />
        <code class="clip">{visible(agent.branch)}</code>
      </button>
    </div>
  );
}

function moveWithArrows({ key, target }: KeyboardEvent): void {
  const tab = target as HTMLElement;
  const next = { ArrowRight: tab.nextElementSibling, ArrowLeft: tab.previousElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
