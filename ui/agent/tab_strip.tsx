import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { copyText } from "../link/host.ts";
import {
  currentTab,
  showAgent,
  shownAgents,
  tabBeside,
  tabsOf,
  toggleSplit,
} from "../model/navigation.ts";
import { note } from "../model/toasts.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { partsIn } from "../parts/slot.tsx";
import { closeTerminal, isClosable } from "../terminal/terminal_actions.ts";

export function TabStrip({ agent }: { agent: AgentState }): JSX.Element {
  const current = currentTab(agent);
  const side = tabBeside(agent);
  const { terminal } = side ?? current;
  const copyBranch = () => {
    copyText(agent.branch);
    note("Copied the branch name.");
  };
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }, [current.key]);
  return (
    <div class="tab-strip">
      <div
        ref={list}
        role="tablist"
        aria-label="Views of this agent"
        onKeyDown={moveWithArrows}
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollLeft += deltaY}
      >
        {tabsOf(agent).map(({ key, label, icon, sign, isUrgent }, i) => (
          <button
            key={key}
            type="button"
            role="tab"
            class={side && (i === 0 || key === side.key) ? "tab shown" : "tab"}
            aria-selected={key === current.key}
            tabIndex={key === current.key ? 0 : -1}
            onClick={() => showAgent(agent.id, key)}
          >
            <Icon name={icon} size={14} />
            <span class="clip">{label}</span>
            {!!sign && <span class={isUrgent ? "tab-count attention" : "tab-count"}>{sign}</span>}
          </button>
        ))}
      </div>
      <span class="spacer" />
      {terminal && isClosable(terminal) && (
        <IconButton
          icon="close"
          label="Close terminal"
          onClick={() => closeTerminal(agent.id, terminal)}
        />
      )}
      {partsIn("tabStrip", agent)}
      <button type="button" class="chip branch" title="Copy the branch name" onClick={copyBranch}>
        <Icon name="branch" size={14} />
        <code class="clip">{visible(agent.branch)}</code>
      </button>
      {shownAgents.value.length === 1 && agent.status !== "archived" && (
        <IconButton
          icon="columns"
          label={side ? "Show one tab at a time" : "Show a tab beside the terminal"}
          onClick={() => toggleSplit(agent)}
        />
      )}
    </div>
  );
}

function moveWithArrows({ key, target }: KeyboardEvent): void {
  const tab = target as HTMLElement;
  const next = { ArrowRight: tab.nextElementSibling, ArrowLeft: tab.previousElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
