import { refusal } from "../../lib/features/computer/refusals.ts";
import type { ToolArgs, ToolName, ToolResult } from "../../lib/features/computer/tools.ts";
import type { Computer } from "../computer.ts";
import type { App, Window } from "../desktop/desktop.ts";
import { type Action, type Facts, guard } from "../guard/guard.ts";
import type { Session } from "../session.ts";
import { see, type Seen } from "../desktop/tree.ts";

/** One tool call by one agent. */
export interface Call {
  computer: Computer;
  session: Session;
  /** Aborts, with a refusal, when the call is cancelled or the agent is stopped. */
  signal: AbortSignal;
  isOn(): boolean;
  /** Rejects unless computer use is still on and the caller is still inside its live agent. */
  verify(): Promise<unknown>;
}

export type Tool<Name extends ToolName> = (
  call: Call,
  args: ToolArgs<Name>,
) => ToolResult | Promise<ToolResult>;

/** The facts that need no look inside the app. */
export function standingFacts({ computer: { desktop }, session, isOn }: Call, app: App): Facts {
  return {
    system: desktop.system,
    isOn: isOn(),
    isStopped: session.isStopped,
    app,
    isGranted: session.grants.has(app.id),
    secureInput: false,
    obstacle: null,
    target: null,
    mayActBlind: false,
    approved: null,
  };
}

/** Refuses what the guard would refuse whatever the window holds. Otherwise the agent is driving. */
export function admit(call: Call, window: Window, action: Action = { kind: "look" }): void {
  call.signal.throwIfAborted();
  const verdict = guard(action, standingFacts(call, window.app));
  if (verdict.is === "refuse") throw refusal(verdict.code);
  call.computer.bursts.busy(call.session, window.bounds);
}

export function windowById({ computer }: Call, id: number): Window {
  const window = computer.desktop.windows().find((window) => window.id === id);
  if (!window) throw refusal("computer-no-window");
  return window;
}

/** The window whose snapshot gave a reference. */
export function windowOf(call: Call, reference: string): Window {
  return windowById(call, call.session.referenced(reference).window);
}

/** The element that a reference names, as it is now. */
export async function seeEnabled(call: Call, reference: string): Promise<Seen> {
  const seen = await see(call.session.referenced(reference).element);
  if (!seen) throw refusal("computer-no-element");
  if (!seen.state.enabled) throw refusal("computer-disabled");
  return seen;
}

/** Refuses an agent that has no app at all. */
export function needGrant({ session }: Call): void {
  if (session.grants.size > 0) return;
  throw refusal(session.isStopped ? "computer-stopped" : "computer-not-granted");
}
