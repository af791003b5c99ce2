import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { isRunning, resume } from "../actions/agent_actions.ts";
import { Blob } from "../parts/blob.tsx";
import { Chord } from "../parts/chord.tsx";
import { Empty } from "../parts/empty.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import { AddressBar } from "./address_bar.tsx";
import { historyActions } from "./browser_actions.ts";
import { LivePage } from "./live_page.tsx";
import { OriginsPanel } from "./origins_panel.tsx";
import { originsAreShown } from "./origins.ts";
import { PageTabs } from "./page_tabs.tsx";
import { forgetNavigation, handBack, navigations, takeOver } from "./take_over.ts";

interface Props {
  agent: AgentState;
}

export function BrowserTab({ agent }: Props): JSX.Element {
  const { id, browser } = agent;
  const { tabs = [], blocked = [], takenOver = false } = browser ?? {};
  const tab = tabs.find(({ current }) => current) ?? tabs[0];
  const navigation = navigations.value[id];
  const failure = takenOver && typeof navigation === "object" && navigation.failure;

  // While the owner clicks in a page, that page must not bring grant buttons under the pointer.
  const isNew = useRef(true);
  useLayoutEffect(() => {
    if (isNew.current) originsAreShown.value = blocked.length > 0;
    else if (blocked.length > 0 && !takenOver) originsAreShown.value = true;
    isNew.current = false;
  }, [blocked.length > 0]);

  return (
    <>
      <Toolbar agent={agent} />
      <div class="browser">
        <div class="panel">
          {tab && <PageTabs id={id} tabs={tabs} takenOver={takenOver} />}
          {tab ? <LivePage id={id} tab={tab} takenOver={takenOver} /> : <NoPage agent={agent} />}
        </div>
        {originsAreShown.value && <OriginsPanel agent={agent} />}
      </div>
      {failure && (
        <div class="bar failed" role="alert">
          <Icon name="alert" />
          <p>{failure}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => forgetNavigation(id)} />
        </div>
      )}
      {takenOver && (
        <div class="bar" role="status">
          <Icon name="pointer" />
          <p>
            You have the browser, and the agent is kept out until you hand it back. It then has any
            session that you signed in to.
          </p>
          <span class="browser-exit faint">
            Leave the page <Chord of="b" />
          </span>
        </div>
      )}
    </>
  );
}

function Toolbar({ agent }: Props): JSX.Element {
  const { id, pid, browser } = agent;
  const { tabs = [], blocked = [], takenOver = false } = browser ?? {};
  return (
    <div class="toolbar browser-toolbar">
      {takenOver && tabs.length > 0 &&
        historyActions(id).map(({ id, icon, label, run }) => (
          <IconButton key={id} icon={icon} label={label} onClick={run} />
        ))}
      <AddressBar agent={agent} tab={tabs.find(({ current }) => current) ?? tabs[0]} />
      <button
        type="button"
        class="button quiet"
        aria-expanded={originsAreShown.value}
        onClick={() => originsAreShown.value = !originsAreShown.value}
      >
        <Icon name="shield" /> Origins{" "}
        {blocked.length > 0 && <span class="tab-count attention">{blocked.length} blocked</span>}
      </button>
      <button
        type="button"
        class={takenOver ? "button primary" : "button"}
        disabled={pid === null}
        onClick={() => takenOver ? handBack(id) : takeOver(id)}
      >
        <Icon name="pointer" /> {takenOver ? "Hand back" : "Take over"}
      </button>
    </div>
  );
}

function NoPage({ agent }: Props): JSX.Element {
  const art = <Blob agent={agent} size={64} />;
  if (!isRunning(agent)) {
    return (
      <Empty art={art} title="No browser is open" text="An agent has one only while it runs.">
        <button type="button" class="button" onClick={() => resume(agent)}>Resume</button>
      </Empty>
    );
  }
  if (agent.browser?.takenOver) {
    return navigations.value[agent.id] === "loading"
      ? <Empty text="Starting the browser…" />
      : (
        <Empty
          title="Open a page"
          text={`Type an address above, or just press Return for localhost:${agent.port}.`}
        />
      );
  }
  return (
    <Empty
      art={art}
      title="This agent has not opened a page"
      text="Ask it to check its work in the browser, and watch it here. Or take over to open one yourself, for example to sign in."
    />
  );
}
