/**
 * Calls between two of Pond's processes, or between the page and the daemon: one JSON value a line.
 * Hooks and the page load this, so it needs no timer, no stream and nothing of Deno's.
 */
import { type Failure, Refusal } from "../base/refusal.ts";
import { VERSION } from "../base/version.ts";

/** Of the daemon's socket. A release only adds to it, so a newer caller can use an older daemon. */
export const PROTOCOL = 1;

/** The first line in each direction. Its form never changes. */
export interface Hello {
  pond: number;
  version: string;
}

/** A request with no `id` gets no reply. */
export interface Request {
  id?: number;
  command: string;
  args: unknown;
  /** Asks for an `ASKING` event for each sheet that it raises. The first release takes no events. */
  hearsAsking?: boolean;
}

export const ASKING = { event: "asking" };
/** Tells the window that the daemon is about to stop on purpose. */
export const FAREWELL = { event: "farewell" };

/** Gives up the call whose `id` is in its arguments. A side too old to know it lets the call go on. */
const CANCEL = "call.cancel";

/** `id` is null when the line that failed could not be read as a request. */
export type Reply = { id: number; result: unknown } | { id: number | null; error: Failure };

/** Sent to the window, or to a caller that asked for it, with no reply. */
export interface PushedEvent {
  event: string;
}

/** What one side may call on the other: for each name, a function of one argument. */
export type Calls<Remote> = { [Name in keyof Remote]: (args: never) => unknown };
export type NoCalls = Record<never, never>;
export type ArgsOf<Call> = Call extends (args: infer Args) => unknown ? Args : never;
export type ResultOf<Call> = Call extends (args: never) => infer Result ? Awaited<Result> : never;

export interface Transport {
  /** `line` has no newline. */
  write(line: string): void;
  close(): void;
}

export interface Side {
  /** How a call fails once the other side has gone. */
  lost: Failure;
  /** For a side that takes over a socket on which replies may still come for another. */
  firstId?: number;
  /** The number in the handshake, and how calls fail when the other side gives another. */
  protocol?: { number: number; mismatch: Failure };
  /** Answers a call, and never rejects. `signal` aborts if the caller gives up or goes first. */
  answer?(request: Request, signal: AbortSignal): Promise<{ result: unknown } | { error: Failure }>;
  onEvent?(event: PushedEvent): void;
  /** Called when a call of this side's starts to wait for the owner's answer to a sheet. */
  onAsking?(): void;
  /** Every result passes through it. */
  amend?(command: string, result: unknown): unknown;
}

export class Channel<Remote extends Calls<Remote> = NoCalls> {
  #greeted = Promise.withResolvers<void>();
  #closed = Promise.withResolvers<void>();
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  /** With each call's id, which a caller may have used twice. */
  #answering = new Map<AbortController, number | undefined>();
  #nextId: number;
  #isOpen = true;
  #why: Failure;

  /** Resolves when either side has gone. */
  readonly closed: Promise<void> = this.#closed.promise;

  constructor(private transport: Transport, private side: Side) {
    this.#why = side.lost;
    this.#nextId = side.firstId ?? 1;
    // Only some sides wait for the greeting.
    this.#greeted.promise.catch(() => {});
  }

  /** For a channel that another has opened. */
  adjust(changed: Pick<Side, "onAsking" | "amend">): void {
    this.side = { ...this.side, ...changed };
  }

  /** Sends the handshake, and resolves with the other side's. Calls need not wait for it. */
  greet(): Promise<void> {
    this.send({ pond: this.side.protocol?.number ?? PROTOCOL, version: VERSION });
    return this.#greeted.promise;
  }

  /** Rejects with the other side's `Refusal`, or with the reason of `signal`, which cancels it. */
  call<Name extends keyof Remote & string>(
    command: Name,
    args: ArgsOf<Remote[Name]>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<ResultOf<Remote[Name]>> {
    if (!this.#isOpen) return Promise.reject(new Refusal(this.#why));
    const [id, reply] = [this.#nextId++, Promise.withResolvers()];
    const cancel = () => {
      this.#waiting.delete(id);
      this.send({ command: CANCEL, args: { id } });
      reply.reject(signal!.reason);
    };
    const { onAsking, amend = (_, result) => result } = this.side;
    return Promise.try(async () => {
      signal?.throwIfAborted();
      this.send({ id, command, args, hearsAsking: onAsking && true });
      this.#waiting.set(id, reply);
      signal?.addEventListener("abort", cancel);
      return amend(command, await reply.promise) as ResultOf<Remote[Name]>;
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  /** A call whose outcome does not matter. */
  tell<Name extends keyof Remote & string>(command: Name, args: ArgsOf<Remote[Name]>): void {
    this.send({ command, args });
  }

  send(message: Hello | Request | Reply | PushedEvent): void {
    if (this.#isOpen) this.transport.write(JSON.stringify(message));
  }

  /** For the transport: takes the value of one line. */
  receive(message: Hello | Request | Reply | PushedEvent): void {
    if (!this.#isOpen) return;
    if ("pond" in message) {
      const { protocol } = this.side;
      if (protocol && message.pond !== protocol.number) this.close(protocol.mismatch);
      else this.#greeted.resolve();
    } else if ("event" in message) {
      if (message.event === ASKING.event) this.side.onAsking?.();
      else this.side.onEvent?.(message);
    } else if (!("command" in message)) this.#settle(message);
    else if (message.command === CANCEL) this.#cancel((message.args as { id?: unknown })?.id);
    else this.#answer(message);
  }

  /** Ends the transport too. Calls that wait, and all later ones, fail with `why`. */
  close(why = this.#why): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#why = why;
    this.transport.close();
    this.#closed.resolve();
    for (const { reject } of [this.#greeted, ...this.#waiting.values()]) reject(new Refusal(why));
    this.#waiting.clear();
    for (const call of this.#answering.keys()) call.abort();
  }

  async #answer(request: Request): Promise<void> {
    if (!this.side.answer) return;
    const [{ id }, call] = [request, new AbortController()];
    this.#answering.set(call, id);
    const reply = await this.side.answer(request, call.signal);
    this.#answering.delete(call);
    if (id !== undefined) this.send({ id, ...reply });
  }

  #cancel(id: unknown): void {
    for (const [call, its] of this.#answering) if (its !== undefined && its === id) call.abort();
  }

  #settle(reply: Reply): void {
    const waiting = this.#waiting.get(reply.id!);
    this.#waiting.delete(reply.id!);
    if ("result" in reply) waiting?.resolve(reply.result);
    else if (waiting) waiting.reject(new Refusal(reply.error));
    // The other side says why it is about to close.
    else this.#why = reply.error;
  }
}
