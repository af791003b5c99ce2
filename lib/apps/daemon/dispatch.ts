import { type Caller, callerKey } from "../../core/callers/identify.ts";
import { parseArguments } from "../../protocol/messages.ts";
import type { Args, CommandName, Request } from "./api.ts";
import { Refusal } from "../../core/refusals.ts";
import { newAgentQuestion, shellAccessQuestion } from "../../core/sheets/questions.ts";
import { barred, decide } from "../../core/callers/access.ts";
import { COMMANDS } from "./commands.ts";
import type { Command } from "./commands/row.ts";
import type { Context, Daemon } from "./context.ts";

const SUBJECTS = { agent: "Asked", shell: "A shell asked", nobody: "An unknown process asked" };

/** Checks a request against its row of the table, runs it, and notes it in the feed. */
export async function dispatch(
  daemon: Daemon,
  { request, caller, signal }: { request: Request; caller: Caller; signal: AbortSignal },
): Promise<unknown> {
  const context: Context = { daemon, caller, asker: { key: callerKey(caller), signal } };
  const command = Object.hasOwn(COMMANDS, request.command)
    ? COMMANDS[request.command as CommandName] as Command
    : undefined;
  /** Whose feed it belongs in. */
  let about = caller.kind === "agent" ? caller.agent : null;
  const note = (kind: "request" | "refusal", outcome = "") => {
    if (caller.kind === "owner") return;
    const wants = command?.wants ?? "do something unknown";
    daemon.feed.add(about, kind, `${SUBJECTS[caller.kind]} to ${wants}.${outcome}`);
  };

  try {
    if (!command) throw new Refusal("unknown-command");
    const bar = barred(command.access, caller);
    if (bar) throw new Refusal(bar);
    const args = parseArguments(command.args, request.args) as Record<string, unknown>;
    const target = command.target && args[command.target] as string | undefined;
    if (caller.kind === "shell" && target) about = daemon.agents.get(target).id;

    const decision = decide(command.access, caller, {
      target,
      shellControlsTarget: () =>
        caller.kind === "shell" && daemon.shellRights.controls(caller.session, about!),
    });
    if (typeof decision === "object") throw new Refusal(decision.refuse);
    // From here the request is about exactly the agent that was checked.
    if (command.target && about) args[command.target] = about;

    if (caller.kind === "agent" ? !command.quiet : command.access.shell === "own") note("request");
    if (decision === "ask") await askOwner(context, { command, args, about: about! });
    return await command.run(context, args as never);
  } catch (error) {
    if (error instanceof Refusal && error.failure.kind === "refused") {
      note("refusal", ` Refused: ${error.message}`);
    }
    throw error;
  }
}

async function askOwner(
  { daemon, caller, asker }: Context,
  { command, args, about }: { command: Command; args: unknown; about: string },
): Promise<void> {
  const { record } = daemon.agents.get(about);
  if (caller.kind === "shell") {
    const question = shellAccessQuestion(record, {
      session: caller.sessionId,
      wants: command.wants,
    });
    await daemon.shellRights.trustAfter(caller.session, () => daemon.sheets.ask(question, asker));
  } else {
    await daemon.sheets.ask(newAgentQuestion(record, args as Args<"agent.new">), asker);
  }
}
