/** The relay's routes. docs/protocol.md is their contract. */
import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { Clock } from "../lib/base/async/clock.ts";
import {
  type Bytes,
  fromBase64,
  toUtf8,
  unlessInvalid,
  WireError,
} from "../lib/protocol/wire/bytes.ts";
import { parseEntry } from "../lib/protocol/wire/entry.ts";
import { fromJson, Key } from "../lib/protocol/wire/json.ts";
import { MAX_FRAME_BYTES, MAX_ITEM_BYTES, PROOF_WINDOW_MS } from "../lib/protocol/wire/limits.ts";
import { checkProof } from "../lib/protocol/wire/proof.ts";
import {
  AckRequest,
  AppendRequest,
  InboxRequest,
  isRefusal,
  ListenRequest,
  PATHS,
  PROOF_HEADER,
  Refusal,
  type RefusalCode,
  REFUSALS,
  TIME_HEADER,
} from "../lib/protocol/wire/requests.ts";
import { hash, memberOf, writerOf } from "../lib/protocol/wire/suite.ts";
import { bodyReader } from "./body_reader.ts";
import type { Hub } from "./hub.ts";
import {
  BURST_SECONDS,
  type Limits,
  MAX_ARRIVING_BYTES,
  NEW_GROUP_BURST,
  NEW_GROUP_EVERY_MS,
} from "./limits.ts";
import { RateLimiter } from "./rate_limiter.ts";
import type { Store } from "./store/store.ts";
import { Turns } from "./turns.ts";

type Env = { Bindings: HttpBindings };

interface AppOptions {
  store: Store;
  hub: Hub;
  limits: Limits;
  clock: Clock;
  /** Needed to create an inbox, when set. */
  secret?: string;
  onError(error: unknown): void;
}

export function createApp({ store, hub, limits, clock, secret, onError }: AppOptions): Hono<Env> {
  const app = new Hono<Env>();
  const pace = { everyMs: 1000 / limits.rate, burst: limits.rate * BURST_SECONDS };
  const requests = new RateLimiter(pace, clock);
  const newGroups = new RateLimiter({ everyMs: NEW_GROUP_EVERY_MS, burst: NEW_GROUP_BURST }, clock);
  const readBody = bodyReader(MAX_ARRIVING_BYTES);
  const turns = new Turns(limits.rate, clock);

  /** The inbox whose key signed this request. */
  async function owner(c: Context<Env>, body: Bytes): Promise<string> {
    const { method, path } = c.req;
    const header = c.req.header(PROOF_HEADER) ?? "";
    const proof = await unlessInvalid(() => checkProof(header, { method, path, body }));
    if (!proof) throw new Refusal("bad-proof");
    if (Math.abs(proof.time - clock.now()) > PROOF_WINDOW_MS) throw new Refusal("clock");
    if (!requests.take(`${path} ${proof.id}`)) throw new Refusal("slow-down");
    return proof.id;
  }

  async function knownOwner(c: Context<Env>, body: Bytes): Promise<string> {
    const inbox = await owner(c, body);
    if (!await store.inboxes.exists(inbox)) throw new Refusal("denied");
    return inbox;
  }

  app.use((c, next) => {
    c.env.outgoing.setHeader(TIME_HEADER, clock.now());
    return next();
  });

  app.get("/healthz", async (c) => {
    await store.database.checkHealth();
    return c.text("ok\n");
  });

  app.put(PATHS.inbox, async (c) => {
    const body = await readBody(c.env.incoming, MAX_FRAME_BYTES);
    const inbox = await owner(c, body);
    const request = fromJson(InboxRequest, body);
    const mayCreate = secret === undefined || sameSecret(secret, request.secret ?? "");
    if (!mayCreate && !await store.inboxes.exists(inbox)) throw new Refusal("secret");
    await store.inboxes.put(inbox, request);
    return c.body(null, 204);
  });

  app.post(`${PATHS.inbox}/:id`, async (c) => {
    const [inbox, writer] = [c.req.param("id"), writerOf(bearer(c))];
    if (!Key.safeParse(inbox).success) throw new Refusal("malformed");
    if (!requests.take(writer)) throw new Refusal("slow-down");
    await store.inboxes.post(inbox, writer, await readBody(c.env.incoming, MAX_ITEM_BYTES));
    return c.body(null, 204);
  });

  app.post(PATHS.ack, async (c) => {
    const body = await readBody(c.env.incoming, MAX_FRAME_BYTES);
    const inbox = await knownOwner(c, body);
    await store.inboxes.acknowledge(inbox, fromJson(AckRequest, body).items);
    return c.body(null, 204);
  });

  app.post(PATHS.log, async (c) => {
    const json = await readBody(c.env.incoming, MAX_FRAME_BYTES);
    const inbox = await knownOwner(c, json);
    const writer = memberOf(bearer(c), inbox);
    const request = fromJson(AppendRequest, json);
    const body = fromBase64(request.entry);
    const entry = parseEntry(body);
    if (!turns.admit(entry.group, writer)) throw new Refusal("slow-down");
    if (entry.position === 1 && !newGroups.take(inbox)) throw new Refusal("slow-down");
    try {
      await store.logs.append({ writer, entry, body, access: request.access });
    } catch (error) {
      if (isRefusal(error, "conflict")) turns.lost(entry, writer);
      throw error;
    }
    turns.won(entry.group, writer);
    return c.body(null, 204);
  });

  app.post(PATHS.listen, async (c) => {
    const body = await readBody(c.env.incoming, MAX_FRAME_BYTES);
    const inbox = await knownOwner(c, body);
    const groups = fromJson(ListenRequest, body).groups
      .map(({ group, token, after }) =>
        [group, { writer: memberOf(token, inbox), after }] as const
      );
    hub.listen({ inbox, groups: new Map(groups) }, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  app.notFound((c) => refuse(c, "not-found"));
  app.onError((error, c) => {
    if (error instanceof WireError) return refuse(c, "malformed");
    if (error instanceof Refusal && error.code !== "busy") return refuse(c, error.code);
    onError(error);
    return refuse(c, "busy");
  });
  return app;
}

function refuse(c: Context<Env>, error: RefusalCode): Response {
  // Either can come with part of the body unread.
  if (error === "too-large" || error === "busy") c.header("connection", "close");
  return c.json({ error }, REFUSALS[error].status);
}

function bearer(c: Context<Env>): string {
  const token = /^Bearer ([\w-]{43})$/.exec(c.req.header("authorization") ?? "")?.[1];
  if (!token) throw new Refusal("denied");
  return token;
}

function sameSecret(expected: string, given: string): boolean {
  const digest = (text: string) => fromBase64(hash("relay secret", toUtf8(text)));
  return timingSafeEqual(digest(expected), digest(given));
}
