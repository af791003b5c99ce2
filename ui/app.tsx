import type { JSX } from "preact";
import { AgentPanes } from "./agent/agent_panes.tsx";
import { RenameDialog } from "./agent/rename_dialog.tsx";
import { ChoicesDialog } from "./agent/choices_dialog.tsx";
import { ActivityPage } from "./feed/feed.tsx";
import { post } from "./link/host.ts";
import { closeOverlay, overlay, page, selected } from "./model/navigation.ts";
import { firstOf } from "./model/registry.ts";
import { shownSheet } from "./model/sheets.ts";
import { connected, connectionFailure, findAgent, isLost } from "./model/state.ts";
import { NewAgentDialog } from "./new_agent/new_agent_dialog.tsx";
import { UnstartedBars } from "./new_agent/unstarted_bars.tsx";
import { Overview } from "./overview/overview.tsx";
import { Palette } from "./palette/palette.tsx";
import { BlobShape } from "./parts/blob.tsx";
import { Empty } from "./parts/empty.tsx";
import { Guarded } from "./parts/guarded.tsx";
import { Menu } from "./parts/menu.tsx";
import { Notices } from "./parts/notices.tsx";
import { Toasts } from "./parts/toasts.tsx";
import { SettingsPage } from "./settings/settings_page.tsx";
import { SheetDialog } from "./sheets/sheet_dialog.tsx";
import { Sidebar } from "./sidebar/sidebar.tsx";

const BROKEN = (
  <Empty
    title="Pond could not draw this page"
    text="Your agents are not affected. If Pond offers a restart below, that should mend it."
  />
);

export function App(): JSX.Element {
  if (isLost.value) {
    return (
      <main aria-live="assertive">
        <Empty
          art={<BlobShape look={0} status="failed" size={64} />}
          title="Pond's daemon has stopped"
          text="Your agents stopped with it. Their files and conversations are kept. Close this window and open Pond again to resume them. If this keeps happening, run pond doctor."
        >
          <button type="button" class="button" onClick={() => post({ type: "close" })}>
            Close window
          </button>
        </Empty>
      </main>
    );
  }
  if (!connected.value) {
    return (
      <main>
        {connectionFailure.value
          ? <Empty title="Pond could not open" text={connectionFailure.value} />
          : <Empty text="Opening Pond… If this stays, close the window and run pond again." />}
      </main>
    );
  }
  const sheet = shownSheet.value;
  const Sheet = firstOf(({ sheetForms }) => sheet?.form && sheetForms?.[sheet.form.kind]) ??
    SheetDialog;
  return (
    <>
      <Guarded retryOn={page.value}>
        <Sidebar />
      </Guarded>
      <main>
        <Guarded retryOn={page.value} instead={BROKEN}>
          <CurrentPage />
        </Guarded>
        <Guarded retryOn={page.value}>
          <UnstartedBars />
        </Guarded>
        <Toasts />
        <Notices />
      </main>
      <Guarded retryOn={overlay.value} onFault={closeOverlay}>
        <CurrentOverlay />
      </Guarded>
      <Guarded retryOn={page.value}>
        <Menu />
      </Guarded>
      {sheet && (
        <Guarded key={sheet.id}>
          <Sheet sheet={sheet} />
        </Guarded>
      )}
    </>
  );
}

function CurrentPage(): JSX.Element {
  if (selected.value) return <AgentPanes />;
  const { kind, id } = page.value;
  if (kind === "activity") return <ActivityPage />;
  if (kind === "settings") return <SettingsPage />;
  const View = firstOf(({ pages }) => pages?.[kind])?.View;
  return View ? <View id={id} /> : <Overview />;
}

function CurrentOverlay(): JSX.Element | undefined {
  if (!overlay.value) return;
  const { kind, id } = overlay.value;
  if (kind === "palette") return <Palette />;
  if (kind === "together") return <Palette key={kind} picksPane />;
  if (kind === "new-agent") return <NewAgentDialog />;
  if (id === undefined) {
    const View = firstOf(({ dialogs }) => dialogs?.[kind]);
    return View && <View />;
  }
  const agent = findAgent(id);
  const View = kind === "rename"
    ? RenameDialog
    : kind === "choices"
    ? ChoicesDialog
    : firstOf(({ agentDialogs }) => agentDialogs?.[kind]);
  return agent && View && <View agent={agent} />;
}
