import type { Clock } from "../../../base/async/clock.ts";
import { readAhead } from "../../../base/async/read_ahead.ts";
import { newHttpClient } from "../../../os/process/http_client.ts";
import { type Bytes, concat, unlessInvalid } from "../../../protocol/wire/bytes.ts";
import { fromJson, toJson } from "../../../protocol/wire/json.ts";
import { prove } from "../../../protocol/wire/proof.ts";
import { relayAddress } from "../../../protocol/wire/relay_address.ts";
import {
  type AppendRequest,
  type InboxRequest,
  isRefusal,
  type ItemName,
  type ListenRequest,
  PATHS,
  PROOF_HEADER,
  Refusal,
  RefusalBody,
  TIME_HEADER,
} from "../../../protocol/wire/requests.ts";
import { EventDecoder, type RelayEvent } from "../../../protocol/wire/stream.ts";
import type { Identity } from "../../../protocol/wire/suite.ts";
import { MAX_REFUSAL_BYTES, RECEIVE_BATCH, REQUEST_MS, SILENCE_MS } from "./limits.ts";
import { FriendsError } from "./types.ts";

const UNREACHABLE =
  "Could not reach the relay. Check its address, its certificate and your network.";
const UNTRUSTED =
  "The relay's certificate is not trusted. Check its address, or name your network's certificate authority in NODE_EXTRA_CA_CERTS.";
const PROXY_REFUSED =
  "A proxy or firewall refused the connection to the relay. Check your proxy settings, or ask whoever runs it to allow the relay.";
const PROXY_ALONE =
  "A proxy answered, but could not reach the relay. Ask whoever runs the relay whether it is up.";
/** What something on the way answers when it will not pass a request on. */
const PROXY_STATUSES = [401, 403, 407, 413, 429, 451];

interface Call {
  method: "PUT" | "POST";
  path: string;
  body: Bytes;
  token?: string;
  proven?: boolean;
  /** Marks a stream, and ends it. */
  stream?: AbortController;
}

/**
 * One request for each of the relay's routes. Each throws `Refusal` when the relay says no, and
 * `FriendsError` when it is not known whether the request arrived.
 */
export class RelayApi {
  readonly address: string;
  readonly #closing = new AbortController();
  /** The relay's clock less ours. */
  #skew = 0;
  #pool?: Deno.HttpClient;

  constructor(address: string, private readonly owner: Identity, private readonly clock: Clock) {
    this.address = relayAddress(address);
  }

  async register(request: InboxRequest): Promise<void> {
    await this.#call({ method: "PUT", path: PATHS.inbox, body: toJson(request), proven: true });
  }

  async post(inbox: string, token: string, item: Bytes): Promise<void> {
    await this.#call({ method: "POST", path: `${PATHS.inbox}/${inbox}`, body: item, token });
  }

  async acknowledge(items: ItemName[]): Promise<void> {
    await this.#call({ method: "POST", path: PATHS.ack, body: toJson({ items }), proven: true });
  }

  async append(token: string, request: AppendRequest): Promise<void> {
    const body = toJson(request);
    await this.#call({ method: "POST", path: PATHS.log, body, token, proven: true });
  }

  /** Yields events as they arrive, until `signal` aborts. The stream's own end is an error. */
  async *listen(request: ListenRequest, signal: AbortSignal): AsyncGenerator<RelayEvent[]> {
    const cut = new AbortController();
    const unlink = abortWith(cut, [signal, this.#closing.signal]);
    try {
      const body = toJson(request);
      const call: Call = { method: "POST", path: PATHS.listen, body, proven: true, stream: cut };
      const reader = (await this.#call(call)).body!.getReader();
      // Deno can forget a request's signal once its response has begun.
      const hangUp = () => void reader.cancel().catch(() => {});
      cut.signal.addEventListener("abort", hangUp);
      if (cut.signal.aborted) hangUp();
      const decoder = new EventDecoder();
      const next = async () => {
        const cancel = this.clock.after(SILENCE_MS, () => cut.abort());
        const chunk = await reader.read().catch(() => undefined).finally(cancel);
        if (chunk?.value) return decoder.push(chunk.value);
        if (!signal.aborted) this.dropConnections();
        throw new FriendsError("The connection to the relay was lost.");
      };
      // A relay sends a few events at a time, and each batch costs a write to the keyring.
      for await (const events of readAhead(next, RECEIVE_BATCH)) {
        if (signal.aborted) return;
        yield events;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      unlink();
      cut.abort();
    }
  }

  /** Aborts every request, now and later. */
  close(): void {
    this.#closing.abort();
    this.dropConnections();
  }

  /**
   * Later requests connect afresh; those under way go on. When one connection has died unnoticed,
   * as in sleep, so have the idle ones, and each would cost a whole timeout.
   */
  dropConnections(): void {
    this.#pool?.close();
    this.#pool = undefined;
  }

  async #call(call: Call): Promise<Response> {
    try {
      return await this.#attempt(call);
    } catch (error) {
      if (!isRefusal(error, "clock")) throw error;
      return await this.#attempt(call);
    }
  }

  async #attempt(call: Call): Promise<Response> {
    const { method, path, body, token, proven, stream } = call;
    const headers = new Headers({ "accept-encoding": "identity" });
    if (token) headers.set("authorization", `Bearer ${token}`);
    if (proven) {
      headers.set(PROOF_HEADER, await prove(this.owner, call, this.clock.now() + this.#skew));
    }
    const cut = stream ?? new AbortController();
    const unlink = abortWith(cut, [this.#closing.signal]);
    const cancel = this.clock.after(REQUEST_MS, () => cut.abort());
    try {
      cut.signal.throwIfAborted();
      const client = this.#pool ??= newHttpClient();
      const { signal } = cut;
      const options = { method, headers, body, client, signal, redirect: "error" } as const;
      const response = await fetch(this.address + path, options);
      const time = response.headers.get(TIME_HEADER) ?? "";
      const isRelay = /^[1-9]\d{0,13}$/.test(time);
      if (isRelay) this.#skew = Number(time) - this.clock.now();
      if (isRelay && response.status === (stream ? 200 : 204)) return response;
      throw await refusalOf(response, isRelay);
    } catch (cause) {
      if (cause instanceof Refusal || cause instanceof FriendsError) throw cause;
      this.dropConnections();
      throw new FriendsError(reasonOf(cause), { cause });
    } finally {
      cancel();
      unlink();
    }
  }
}

/** Aborts `controller` when any of `signals` aborts. Returns a function that unlinks them. */
function abortWith(controller: AbortController, signals: AbortSignal[]): () => void {
  const abort = () => controller.abort();
  for (const signal of signals) signal.addEventListener("abort", abort);
  if (signals.some(({ aborted }) => aborted)) abort();
  return () => signals.forEach((signal) => signal.removeEventListener("abort", abort));
}

/** Deno tells the causes of a failed connection apart only in its words. */
function reasonOf(error: unknown): string {
  const words = `${error} ${Object(error).cause}`;
  if (/unsuccessful tunnel|proxy authentication required/i.test(words)) return PROXY_REFUSED;
  return /invalid peer certificate: UnknownIssuer/.test(words) ? UNTRUSTED : UNREACHABLE;
}

async function refusalOf(response: Response, isRelay: boolean): Promise<Refusal | FriendsError> {
  let body: Bytes = new Uint8Array();
  for await (const chunk of response.body ?? []) {
    if (body.length + chunk.length > MAX_REFUSAL_BYTES) break;
    body = concat(body, chunk);
  }
  const refusal = await unlessInvalid(() => fromJson(RefusalBody, body));
  if (refusal && isRelay) return new Refusal(refusal.error);
  const { status } = response;
  if (status >= 500) return isRelay ? new Refusal("busy") : new FriendsError(PROXY_ALONE);
  const byProxy = !isRelay && PROXY_STATUSES.includes(status);
  return byProxy ? new FriendsError(PROXY_REFUSED) : new Refusal("not-found");
}
