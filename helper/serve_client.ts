import type { Socket } from "node:net";
import { Refusal } from "../lib/base/refusal.ts";
import { refusal } from "../lib/features/computer/refusals.ts";
import { CANCEL, type ToolName, TOOLS } from "../lib/features/computer/tools.ts";
import type { ProcessInfo } from "../lib/os/platform/kernel_api.ts";
import type { Request } from "../lib/protocol/channel.ts";
import { Connection } from "../lib/protocol/connection.ts";
import { parseArguments } from "../lib/protocol/messages.ts";
import type { Computer } from "./computer.ts";
import type { Link } from "./link.ts";
import type { Setting } from "./setting.ts";
import type { Call } from "./tools/call.ts";
import { HANDLERS } from "./tools/tools.ts";

const MAX_CALLS_WAITING = 32;

interface ClientNeeds {
  /** The process at the other end, if it is still Pond's `pond`. */
  caller(): ProcessInfo | null;
  setting: Pick<Setting, "isOn" | "verify">;
  link: Link;
  /** Opens the desktop if that has not been done. */
  computer(): Promise<Computer>;
}

/** Serves one `pond computer-mcp`. Its agent is whichever the daemon finds its process in. */
export function serveClient(socket: Socket, host: ClientNeeds): void {
  const { setting, link } = host;
  let cancellation = new AbortController();
  let waiting = 0;
  let joined: Computer | undefined;
  const cancel = () => {
    cancellation.abort(refusal("computer-cancelled"));
    cancellation = new AbortController();
  };

  async function verify() {
    const process = host.caller();
    if (!process) throw refusal("computer-not-pond");
    const driver = await link.call("identify", { pid: process.pid, started: process.started });
    if (!await setting.verify()) throw refusal("computer-off");
    return driver;
  }

  async function answer({ command, args }: Request): Promise<unknown> {
    const cancelled = cancellation.signal;
    const driver = await verify();
    if (!Object.hasOwn(TOOLS, command)) throw refusal("unknown-command");
    const { wants, run } = HANDLERS[command as ToolName];
    const input = parseArguments<unknown>(TOOLS[command as ToolName].input, args);
    const computer = await host.computer();
    cancelled.throwIfAborted();
    joined = computer;
    const session = computer.join(driver, socket);
    const signal = AbortSignal.any([cancelled, session.signal]);
    const call: Call = { computer, session, signal, verify, isOn: () => setting.isOn };
    const note = (kind: "request" | "refusal", outcome = "") =>
      link.tell("note", { agent: driver.agent, kind, text: `Asked to ${wants}.${outcome}` });

    return session.queue.run(async () => {
      try {
        signal.throwIfAborted();
        const result = await run(call, input as never);
        if (!TOOLS[command as ToolName].readOnly) note("request");
        return result;
      } catch (error) {
        if (error instanceof Refusal && error.failure.kind === "refused") {
          note("refusal", ` Refused: ${error.message}`);
        }
        throw error;
      } finally {
        computer.bursts.idle(session);
      }
    });
  }

  new Connection(socket, async (request) => {
    if (request.command === CANCEL) return cancel();
    if (waiting >= MAX_CALLS_WAITING) throw refusal("too-many-requests");
    waiting++;
    return await answer(request).finally(() => waiting--);
  }).signal.addEventListener("abort", () => {
    cancel();
    joined?.leave(socket);
  });
}
