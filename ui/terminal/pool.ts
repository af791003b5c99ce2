/** The terminals that the window holds. The rest are redrawn by the daemon when they are shown. */
import { effect, signal } from "@preact/signals";
import { onEvent } from "../link/daemon.ts";
import { fontSize } from "../model/appearance.ts";
import { state } from "../model/state.ts";
import { fromBase64 } from "../parts/base64.ts";
import { estimateSize, type Size } from "./metrics.ts";
import type { Anchor } from "./scroll.ts";
import { Session } from "./session.ts";

/** A full history costs about 25 MB in xterm.js. */
const MAX_SESSIONS = 6;

/** Least recently shown first. */
const sessions = new Map<string, Session>();
const anchors = new Map<string, Anchor | null>();

/** The terminal in the active pane. */
export const shownSession = signal<Session | null>(null);

/** The size to start a new terminal at. */
export function terminalSize(): Size {
  const xterm = shownSession.value?.xterm;
  return xterm ? { cols: xterm.cols, rows: xterm.rows } : estimateSize(fontSize.value);
}

/** Shows a terminal inside `parent`, until `unmount`. */
export function mount(id: string, parent: HTMLElement): Session {
  const session = sessions.get(id) ?? sessionFor(id, parent);
  sessions.delete(id);
  sessions.set(id, session);
  session.showIn(parent);
  return session;
}

/** Another pane may have taken the terminal already. */
export function unmount(session: Session, parent: HTMLElement): void {
  if (session.element.parentElement === parent) session.park();
}

/** Making an xterm.js takes longer than drawing a screen in one, so the oldest is used again. */
function sessionFor(id: string, parent: HTMLElement): Session {
  const hidden = sessions.values().find(({ isShown }) => !isShown);
  const oldest = sessions.size < MAX_SESSIONS || !hidden ? null : release(hidden);
  const session = oldest?.feed.isSettled ? oldest : new Session(parent);
  if (session !== oldest) oldest?.dispose();
  session.enter(id, anchors.get(id) ?? null);
  return session;
}

function release(session: Session): Session {
  sessions.delete(session.id);
  anchors.set(session.id, session.leave());
  return session;
}

export function sessionOf(terminal: string): Session | undefined {
  return sessions.get(terminal);
}

export function followTerminals(): void {
  onEvent("terminal.reset", (event) => sessions.get(event.terminal)?.feed.reset(event));
  onEvent("terminal.data", (event) => sessions.get(event.terminal)?.write(fromBase64(event.data)));
  effect(() => {
    const known = new Set(state.value.agents.flatMap((agent) => agent.terminals.map((t) => t.id)));
    for (const session of sessions.values()) if (!known.has(session.id)) release(session).dispose();
    for (const id of anchors.keys()) if (!known.has(id)) anchors.delete(id);
  });
}
