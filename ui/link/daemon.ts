/** Requests to the daemon, and its events. */
import {
  type Args,
  type CommandName,
  type Event,
  type Hello,
  PROTOCOL,
  type Reply,
  type Result,
} from "../../lib/apps/daemon/api.ts";
import { VERSION } from "../../lib/base/version.ts";
import { onHost, post } from "./host.ts";

const pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
const listeners = new Set<(event: Event) => void>();
let lastId = 0;

const write = (value: unknown) => post({ type: "line", line: JSON.stringify(value) });

onHost("lines", ({ lines }) => {
  post({ type: "received" });
  for (const line of lines) {
    // A fault in one listener must not lose the lines after it.
    try {
      receive(JSON.parse(line));
    } catch (error) {
      reportError(error);
    }
  }
});

function receive(message: Hello | Reply | Event): void {
  if ("pond" in message) return;
  if ("event" in message) return listeners.forEach((listener) => listener(message));
  if (message.id === null) return;
  const request = pending.get(message.id);
  pending.delete(message.id);
  if ("error" in message) {
    request?.reject(new Error(message.error.message, { cause: message.error.code }));
  } else request?.resolve(message.result as never);
}

export function greet(): void {
  write({ pond: PROTOCOL, version: VERSION } satisfies Hello);
}

/** Rejects with an error whose message is the daemon's sentence for the user. */
export function call<Name extends CommandName>(
  command: Name,
  args: Args<Name>,
): Promise<Result<Name>> {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject });
    write({ id: lastId, command, args });
  });
}

/** Sends a request whose outcome does not matter. */
export function tell<Name extends CommandName>(command: Name, args: Args<Name>): void {
  write({ command, args });
}

/** Returns a function that stops listening. */
export function onEvent<Name extends Event["event"]>(
  name: Name,
  handle: (event: Extract<Event, { event: Name }>) => void,
): () => void {
  const listener = (event: Event) => {
    if (event.event === name) handle(event as Extract<Event, { event: Name }>);
  };
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Whether a request ended because the user said no to its sheet, which needs no message. */
export function wasDeclined(error: unknown): boolean {
  return error instanceof Error && error.cause === "denied";
}

export function sentence(error: unknown): string {
  // The daemon words this one for an agent or a shell.
  if (error instanceof Error && error.cause === "no-answer") {
    return "The question ran out of time, so nothing was done. Try again.";
  }
  return error instanceof Error ? error.message : String(error);
}
