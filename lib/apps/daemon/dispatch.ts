import { Refusal } from "../../base/refusal.ts";
import { shellAccessQuestion } from "../../core/agents/questions.ts";
import { barred, decide } from "../../core/callers/access.ts";
import type { Command, Requester } from "../../core/callers/command.ts";
import { type Caller, callerKey } from "../../core/callers/identify.ts";
import type { ShellRights } from "../../core/callers/shell_rights.ts";
import { whereaboutsOf } from "../../core/callers/whereabouts.ts";
import type { Core } from "../../core/feature.ts";
import { refusal } from "../../core/refusals.ts";
import type { Request } from "../../protocol/channel.ts";
import { parseArguments } from "../../protocol/messages.ts";

const SUBJECTS = { agent: "Asked", shell: "A shell asked", nobody: "An unknown process asked" };

interface Incoming {
  request: Request;
  caller: Caller;
  /** Aborts when the caller gives up the request, or has gone. */
  signal: AbortSignal;
  onAsking?(): void;
}

export type Dispatcher = (incoming: Incoming) => Promise<unknown>;

interface DispatchHost extends Pick<Core, "agents" | "feed" | "sheets"> {
  commands: Record<string, Command>;
  shellRights: ShellRights;
}

/** Checks a request against its row of the table, runs it, and notes it in the feed. */
export async function dispatch(
  host: DispatchHost,
  { request, caller, signal, onAsking }: Incoming,
): Promise<unknown> {
  const requester: Requester = { caller, asker: { key: callerKey(caller), signal, onAsking } };
  const command = Object.hasOwn(host.commands, request.command)
    ? host.commands[request.command]
    : undefined;
  /** Whose feed it belongs in. */
  let about = caller.kind === "agent" ? caller.agent : null;
  const note = (kind: "request" | "refusal", outcome = "") => {
    if (caller.kind === "owner") return;
    const wants = command?.wants ?? "do something unknown";
    host.feed.add(about, kind, `${SUBJECTS[caller.kind]} to ${wants}.${outcome}`);
  };

  try {
    if (!command) throw refusal("unknown-command");
    const bar = barred(command.access, caller);
    if (bar) throw refusal(bar);
    const args = parseArguments(command.args, request.args) as Record<string, unknown>;
    const target = command.target && args[command.target] as string | undefined;
    if (caller.kind === "shell" && target) about = host.agents.get(target).id;

    const decision = decide(command.access, caller, {
      target,
      shellControlsTarget: () =>
        caller.kind === "shell" && host.shellRights.controls(caller.session, about!),
    });
    if (typeof decision === "object") throw refusal(decision.refuse);
    if (command.isPrompt && caller.kind === "agent" && host.agents.get(caller.agent).isContained) {
      throw refusal("contained-prompt");
    }
    // From here the request is about exactly the agent that was checked.
    if (command.target && about) args[command.target] = about;

    if (caller.kind === "agent" ? !command.quiet : command.access.shell === "own") note("request");
    if (decision === "ask") await askOwner(host, requester, { command, args, about: about! });
    return await command.run(args, requester);
  } catch (error) {
    if (error instanceof Refusal && error.failure.kind === "refused") {
      note("refusal", ` Refused: ${error.message}`);
    }
    throw error;
  }
}

async function askOwner(
  host: DispatchHost,
  { caller, asker }: Requester,
  { command, args, about }: { command: Command; args: unknown; about: string },
): Promise<void> {
  const { record } = host.agents.get(about);
  if (caller.kind === "shell") {
    const question = shellAccessQuestion(record, {
      ...whereaboutsOf(caller.pid),
      wants: command.wants,
      allows: Object.values(host.commands).filter(({ access }) => access.shell === "own")
        .map(({ wants }) => wants),
    });
    await host.shellRights.trustAfter(caller.session, () => host.sheets.ask(question, asker));
  } else {
    await host.sheets.ask(command.question!(record, args), asker);
  }
}
