/** Runs one action of an agent, and says what came of it. */
import { delay } from "../../../base/async/deadline.ts";
import { Refusal } from "../../../base/refusal.ts";
import { hasConsequence } from "../../../core/sheets/consequence/match.ts";
import type { ActionName, ActionOf, BrowserAction } from "../actions.ts";
import type { BrowserResult } from "../api.ts";
import { refusal } from "../refusals.ts";
import { originOf } from "./guarded.ts";
import * as interact from "./interact.ts";
import { navigate, travel } from "./navigate.ts";
import { screenshot } from "./pictures.ts";
import { isFrameAway, Probe } from "./probe.ts";
import type { Session } from "./session.ts";
import { shown } from "./shown.ts";
import { snapshot } from "./snapshot.ts";
import type { Tab } from "./tab.ts";

const DEFAULT_WAIT_SECONDS = 10;
const POLL_MS = 100;

/** A string is a note, and nothing means "Done." */
type Outcome = BrowserResult | string | void;
type Handlers = {
  [Name in Exclude<ActionName, "tabs">]: (probe: Probe, action: ActionOf<Name>) => Promise<Outcome>;
};

const HANDLERS: Handlers = {
  ...interact,
  snapshot,
  screenshot,
  wait,
  dialog,
  navigate: ({ session, tab }, { url }) => navigate(session, tab, url),
  history: ({ session, tab }, { go }) => travel(session, tab, go),
  resize({ session, tab }, { width, height }) {
    session.viewport = { width, height };
    return tab.settling(() => tab.page.setViewport(session.viewport));
  },
  console: ({ tab }, { errorsOnly }) => listed(tab.journal.console.read(errorsOnly ? "error" : "")),
  failed_requests: ({ tab }) => listed(tab.journal.failed.read()),
};

const WORK_UNDER_A_DIALOG: ActionName[] = ["dialog", "navigate", "console", "failed_requests"];

export async function perform(session: Session, action: BrowserAction): Promise<BrowserResult> {
  if (action.action === "tabs") return listTabs(session, action);
  const { running } = session;
  const opensTab = action.action === "navigate" && (action.newTab || !session.current);
  const tab = opensTab ? await session.newTab() : session.current;
  if (!tab) throw refusal("browser-no-page");
  if (tab.dialog && !WORK_UNDER_A_DIALOG.includes(action.action)) {
    throw refusal("browser-dialog-open");
  }
  const before = { address: tab.page.url(), dialog: tab.dialog };
  const hasNewDialog = () => tab.dialog !== null && tab.dialog !== before.dialog;

  const work = (async () => {
    running.signal.throwIfAborted();
    using probe = new Probe(session, tab, running.signal);
    return await HANDLERS[action.action](probe, action as never);
  })();
  let outcome: Outcome;
  try {
    // A dialog stops the page, and with it whatever waits for the page.
    const interrupted = tab.changes.until(() => hasNewDialog() || tab.isGone, running);
    outcome = await Promise.race([work, interrupted.then(() => {})]);
    if (running.signal.aborted) throw refusal("browser-cancelled");
  } catch (error) {
    throw explained(error, tab);
  } finally {
    running.abort();
  }
  if (tab.hasCrashed) throw refusal("browser-tab-crashed");
  await session.popupsAdopted();

  const result = typeof outcome === "object" ? outcome : { note: outcome ?? "Done." };
  const hasMoved = tab.page.url() !== before.address || session.current !== tab;
  const showsPlace = hasMoved || /^(navigate|history|snapshot)$/.test(action.action);
  return await withNews(session, result, { tab, showsPlace });
}

async function withNews(
  { current }: Session,
  result: BrowserResult,
  { tab, showsPlace }: { tab: Tab; showsPlace: boolean },
): Promise<BrowserResult> {
  if (showsPlace) await current?.readTitle();
  const { address, title, dialog } = current?.summary ?? {};
  const notes = [
    result.note,
    tab.isGone && "The tab has closed.",
    current && current !== tab && `Tab ${current.id} is now the current one.`,
    showsPlace && current && current.status >= 400 && `The page's status is ${current.status}.`,
    showsPlace && current?.hasFailed && "The page did not load.",
    current?.isLoading && !dialog && "The page is still loading.",
    tab.triedDownload && "A download was refused.",
    tab.triedProgram && "An address that is not http or https was refused.",
    dialog && `The page shows a dialog (${dialog.kind}). Answer it.`,
    ...tab.journal.news(),
  ];
  tab.triedDownload = tab.triedProgram = false;
  const page = [
    showsPlace && current && `${address} ${JSON.stringify(title)}`,
    dialog && `dialog ${JSON.stringify(dialog.message)}`,
    result.page,
  ];
  const text = page.filter(Boolean).join("\n");
  return { ...result, note: notes.filter(Boolean).join(" "), page: text || undefined };
}

/** Puppeteer's errors can quote the page, so only their kind is passed on. */
export function explained(error: unknown, tab?: Tab): Refusal {
  if (error instanceof Refusal) return error;
  if (tab?.isGone) return refusal("browser-tab-crashed");
  const isLate = error instanceof Error && /timed out|Timeout/.test(error.message + error.name);
  return refusal(isLate ? "browser-page-silent" : "browser-page-changed");
}

export async function switchTabs(
  session: Session,
  { select, close }: { select?: number; close?: number },
): Promise<void> {
  if (close) await session.tab(close).close();
  if (select) await session.select(session.tab(select));
}

async function listTabs(session: Session, action: ActionOf<"tabs">): Promise<BrowserResult> {
  await switchTabs(session, action);
  await session.readTitles();
  const lines = session.tabs.map(({ id, address, title }) =>
    `${id} ${address} ${JSON.stringify(title)}`
  );
  const { current } = session;
  if (!current) return { note: "No tab is open." };
  return { note: `Tab ${current.id} is the current one.`, page: lines.join("\n") };
}

function listed({ lines, dropped }: { lines: string[]; dropped: number }): Promise<BrowserResult> {
  const note = `Entries: ${lines.length}.${dropped ? ` Earlier ones left out: ${dropped}.` : ""}`;
  return Promise.resolve({ note, page: lines.join("\n") });
}

async function wait(probe: Probe, { text, gone, seconds }: ActionOf<"wait">): Promise<void> {
  const end = Date.now() + 1000 * (seconds ?? (text ? DEFAULT_WAIT_SECONDS : 1));
  do {
    probe.signal.throwIfAborted();
    if (text) {
      using look = new Probe(probe.session, probe.tab, probe.signal);
      const { frames } = look;
      const answers = await look.callEverywhere(frames, "shows", text);
      const isShown = answers.includes(true);
      if (gone ? !isShown && answers.length === frames.length : isShown) return;
    }
    await delay(POLL_MS);
  } while (Date.now() < end);
  if (text) throw refusal("browser-wait-over");
}

async function dialog(probe: Probe, { accept, text }: ActionOf<"dialog">): Promise<void> {
  const { tab, session } = probe;
  const { dialog } = tab;
  if (!dialog) throw refusal("browser-no-dialog");
  // Puppeteer does not say which frame opened it.
  const away = probe.frames.find(isFrameAway);
  if (accept && away && dialog.type() !== "alert" && hasConsequence(dialog.message())) {
    await session.host.confirm({ origin: originOf(away.url()), label: shown(dialog.message()) });
    probe.signal.throwIfAborted();
    if (tab.dialog !== dialog) throw refusal("browser-target-changed");
  }
  await tab.settling(() =>
    accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss()
  );
}
