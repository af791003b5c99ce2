/**
 * What pond-computer asks of the daemon. The daemon opens this link itself, to a helper that it has
 * checked, so none of it can be reached through ptyd.sock.
 */
import * as z from "zod";

export const MAX_APPS_ASKED = 10;

const agent = z.string();
const app = z.object({ id: z.string(), name: z.string() });
const png = z.base64();

export const LINK = {
  identify: z.object({ pid: z.int(), started: z.number() }),
  /** `ask` numbers a question, for `withdraw`. Each is refused unless the owner allows it. */
  access: z.object({ ask: z.int(), agent, apps: z.array(app), reason: z.string() }),
  confirm: z.object({
    ask: z.int(),
    agent,
    app,
    /** Null when the app does not say what the action would reach. */
    label: z.string().nullable(),
    crop: png.optional(),
  }),
  withdraw: z.object({ ask: z.int() }),
  /** A burst starts. The reply comes when it is over, and says why. */
  drive: z.object({ agent }),
  rest: z.object({ agent }),
  frame: z.object({ agent, png }),
  /** The reply comes when the owner wants the desktop's conformance suite run. */
  nextTrial: z.object({}),
  /** The rules that did not hold, or the code of the refusal that kept them from being tried. */
  tried: z.object({ failed: z.array(z.string()), refusal: z.string().optional() }),
  /** For the feed, in Pond's own words. */
  note: z.object({ agent, kind: z.enum(["request", "refusal"]), text: z.string() }),
};

export type LinkName = keyof typeof LINK;
export type LinkArgs<Name extends LinkName> = z.infer<(typeof LINK)[Name]>;

export interface Driver {
  agent: string;
  /** New each time the agent starts. Grants belong to one session. */
  session: string;
  /** The agent's place in the window's list, which gives its colour. */
  look: number;
}

/** The helper ended it, the agent's turn ended, or the owner stopped it. */
export type BurstEnd = "rested" | "turn-over" | "stopped";

type LinkResults = { identify: Driver; drive: BurstEnd };

export type LinkCalls = {
  [Name in LinkName]: (
    args: LinkArgs<Name>,
  ) => Name extends keyof LinkResults ? LinkResults[Name] : unknown;
};
