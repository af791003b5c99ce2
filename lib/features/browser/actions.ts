/** What an agent may ask of its browser, and what the owner may do in it after taking over. */
import * as z from "zod";
import { MAX_PATH_LENGTH } from "../../base/limits.ts";
import { parseChord } from "./keys.ts";
import * as limits from "./limits.ts";

const ref = z.string().regex(/^e\d{1,12}$/, "must be a reference from a snapshot, such as e12")
  .describe("A reference from the snapshot, such as e12");
const text = z.string().max(limits.MAX_TEXT_LENGTH);
const address = z.string().min(1).max(limits.MAX_ADDRESS_LENGTH);
const chord = z.string().max(40).refine(parseChord, "must name keys, such as Enter or Control+a");
const side = z.int().min(limits.MIN_VIEWPORT_SIDE).max(limits.MAX_VIEWPORT_SIDE);
const distance = z.number().min(-limits.MAX_SCROLL).max(limits.MAX_SCROLL);
const direction = z.enum(["back", "forward", "reload"]);
const tab = z.int().min(1);

/** The arguments of each action. Each is also the input of one MCP tool. */
export const ARGUMENTS = {
  navigate: {
    url: address.describe("An http or https address"),
    newTab: z.boolean().optional(),
  },
  history: { go: direction },
  snapshot: {
    ref: ref.optional().describe("Only what is inside this element"),
    part: z.int().min(1).optional().describe("Which part of a long snapshot"),
  },
  click: { ref, how: z.enum(["double", "right"]).optional() },
  hover: { ref },
  type: {
    ref,
    text: text.describe("Replaces what the field holds"),
    submit: z.boolean().optional().describe("Press Enter afterwards"),
  },
  select: {
    ref,
    options: z.array(z.string().max(limits.MAX_SHOWN_LENGTH)).max(limits.MAX_OPTIONS)
      .describe("Labels or values"),
  },
  keys: {
    keys: z.array(chord).min(1).max(limits.MAX_KEYS)
      .describe("Such as Enter, Space, ArrowDown, a, Shift+Tab or Control+a"),
  },
  scroll: {
    ref: ref.optional(),
    down: distance.optional().describe("Pixels; negative is up"),
    right: distance.optional(),
  },
  wait: {
    text: text.min(1).optional(),
    gone: z.boolean().optional().describe("Wait for the text to go instead"),
    seconds: z.number().min(0).max(limits.MAX_WAIT_SECONDS).optional(),
  },
  resize: { width: side, height: side },
  screenshot: { ref: ref.optional(), fullPage: z.boolean().optional() },
  console: { errorsOnly: z.boolean().optional() },
  failed_requests: {},
  tabs: { select: tab.optional(), close: tab.optional() },
  dialog: { accept: z.boolean(), text: text.optional().describe("The answer to a prompt") },
  upload: {
    ref,
    paths: z.array(z.string().min(1).max(MAX_PATH_LENGTH)).min(1).max(limits.MAX_UPLOADS)
      .describe("Absolute, or from the worktree's root"),
  },
};

export type ActionName = keyof typeof ARGUMENTS;
export type ActionOf<Name extends ActionName> =
  & { action: Name }
  & (Name extends "failed_requests" ? unknown : z.infer<z.ZodObject<(typeof ARGUMENTS)[Name]>>);
export type BrowserAction = { [Name in ActionName]: ActionOf<Name> }[ActionName];

const [first, ...rest] = Object.entries(ARGUMENTS)
  .map(([name, shape]) => z.object({ action: z.literal(name), ...shape }));
export const BrowserAction = z.discriminatedUnion("action", [first, ...rest]) as z.ZodType<
  BrowserAction
>;

const coordinate = z.number().min(0).max(limits.MAX_VIEWPORT_SIDE);
const point = { x: coordinate, y: coordinate };
/** The sum of Alt 1, Control 2, Meta 4 and Shift 8. */
const modifiers = z.int().min(0).max(15).default(0);

export const OwnerInput = z.discriminatedUnion("input", [
  z.object({
    input: z.literal("mouse"),
    type: z.enum(["move", "down", "up"]),
    ...point,
    /** For a move, the button that is held. */
    button: z.enum(["none", "left", "right"]),
    clicks: z.int().min(0).max(3).default(1),
    modifiers,
  }),
  z.object({ input: z.literal("wheel"), ...point, right: distance, down: distance }),
  z.object({ input: z.literal("key"), key: chord }),
  z.object({ input: z.literal("text"), text }),
  z.object({ input: z.literal("address"), url: address }),
  z.object({ input: z.literal("history"), go: direction }),
  z.object({ input: z.literal("tabs"), ...ARGUMENTS.tabs }),
  z.object({ input: z.literal("dialog"), ...ARGUMENTS.dialog }),
]);
export type OwnerInput = z.infer<typeof OwnerInput>;
