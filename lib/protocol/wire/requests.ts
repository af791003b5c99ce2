/** What a client may ask of a relay, and how a relay says no. */
import * as z from "zod";
import { Count, distinct, Id, Key } from "./json.ts";
import {
  INVITE_MS,
  MAX_ACK_ITEMS,
  MAX_GROUPS,
  MAX_MEMBERS,
  MAX_SECRET_LENGTH,
  MAX_WRITERS,
} from "./limits.ts";

export const PATHS = {
  inbox: "/v1/inbox",
  ack: "/v1/ack",
  log: "/v1/log",
  listen: "/v1/listen",
} as const;

export const PROOF_HEADER = "pond-proof";
export const TIME_HEADER = "pond-time";

export const InboxRequest = z.object({
  revision: Count,
  /** `ttl` is for how many milliseconds a new writer may post. */
  writers: z.array(z.object({ writer: Key, ttl: Count.max(INVITE_MS).optional() })).max(MAX_WRITERS)
    .refine((writers) => distinct(writers.map(({ writer }) => writer))),
  secret: z.string().max(MAX_SECRET_LENGTH).optional(),
});
export type InboxRequest = z.infer<typeof InboxRequest>;

export const AckRequest = z.object({
  items: z.array(z.object({ writer: Key, digest: Key })).max(MAX_ACK_ITEMS),
});
export type ItemName = z.infer<typeof AckRequest>["items"][number];

const Access = z.object({ admin: Key, writers: z.array(Key).max(MAX_MEMBERS).refine(distinct) })
  .refine(({ admin, writers }) => writers.includes(admin));
export type Access = z.infer<typeof Access>;

export const AppendRequest = z.object({ entry: z.string(), access: Access.optional() });
export type AppendRequest = z.infer<typeof AppendRequest>;

export const ListenRequest = z.object({
  groups: z.array(z.object({ group: Id, token: Key, after: Count })).max(MAX_GROUPS)
    .refine((groups) => distinct(groups.map(({ group }) => group))),
});
export type ListenRequest = z.infer<typeof ListenRequest>;

export const REFUSALS = {
  "malformed": { status: 400, message: "The relay could not read the request." },
  "bad-proof": { status: 401, message: "The relay did not accept this Pond's signature." },
  "clock": { status: 401, message: "The relay's clock keeps changing." },
  "denied": { status: 403, message: "The relay does not know this token or inbox." },
  "secret": { status: 403, message: "This relay needs its secret. Ask whoever runs it." },
  "not-found": { status: 404, message: "There is no Pond relay at this address." },
  "conflict": { status: 409, message: "Another entry took that place in the log." },
  "used": { status: 409, message: "This invite was already used." },
  "too-large": { status: 413, message: "The request is too large for the relay." },
  "slow-down": { status: 429, message: "The relay asks for fewer requests." },
  "full": { status: 429, message: "The relay has no room for this." },
  "busy": { status: 503, message: "The relay is busy or its database is down." },
} as const;
export type RefusalCode = keyof typeof REFUSALS;

export const RefusalBody = z.object({ error: z.enum(Object.keys(REFUSALS) as RefusalCode[]) });

/** A relay's no. Its message is a fixed sentence, never text from the relay. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(readonly code: RefusalCode) {
    super(REFUSALS[code].message);
  }
}

export function isRefusal(error: unknown, ...codes: RefusalCode[]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.code);
}
