/** The tools of `pond computer-mcp`. Each is also a request on computer.sock, under its name. */
import * as z from "zod";
import { MAX_APPS_ASKED } from "./link.ts";

const MAX_TEXT_LENGTH = 10_000;
const MAX_REASON_LENGTH = 500;
const MAX_WAIT_SECONDS = 30;
const MAX_SCROLL_LINES = 50;
const MAX_KEY_REPEATS = 100;

const pixel = z.number().min(0).max(100_000);
const point = z.object({ x: pixel, y: pixel }).describe("A pixel of your last screenshot");
const element = z.string().max(20).describe("A reference from snapshot, such as e12");
const window = z.int().min(0).describe("A window's id, from list_windows");
const foreground = z.boolean().optional().describe(
  "Bring the window to the front for this step and use the real pointer or keyboard",
);
const place = { element: element.optional(), point: point.optional() };
const text = z.string().max(MAX_TEXT_LENGTH).refine(
  (text) => text.isWellFormed() && !/[^\P{Cc}\n\t]/u.test(text),
  "may hold no control character but newline and tab",
);
const lines = z.int().min(-MAX_SCROLL_LINES).max(MAX_SCROLL_LINES).optional();

function tool<Shape extends z.ZodRawShape>(description: string, shape: Shape, readOnly = false) {
  return { description, input: z.object(shape), readOnly };
}

export const TOOLS = {
  list_apps: tool("List the apps that have a window, and whether you may use each.", {}, true),
  request_access: tool(
    "Ask the owner to let you see and use running apps for this session. Waits for their answer.",
    {
      apps: z.array(z.string().max(4096)).min(1).max(MAX_APPS_ASKED).describe(
        "Names or ids from list_apps",
      ),
      reason: z.string().min(1).max(MAX_REASON_LENGTH).describe("One sentence for the owner"),
    },
  ),
  list_windows: tool("List the displays, and the windows of your apps from the front.", {}, true),
  snapshot: tool(
    "Read a window's controls as text, with a reference for each. Prefer it to a screenshot: elements can be used in the background, without taking the owner's pointer.",
    { window },
    true,
  ),
  screenshot: tool(
    "See one window, even a covered one, or a display. Only your apps appear. Points in later calls are pixels of this image.",
    { window: window.optional(), display: z.int().min(1).optional().describe("Default: 1") },
    true,
  ),
  zoom: tool(
    "See part of your last screenshot anew, enlarged. Points stay those of the screenshot.",
    { x: pixel, y: pixel, width: pixel.min(1), height: pixel.min(1) },
    true,
  ),
  click: tool(
    "Click an element or a point. A control that sends, buys, deletes or the like waits for the owner.",
    {
      ...place,
      button: z.enum(["left", "right"]).optional(),
      count: z.int().min(1).max(3).optional().describe("2 for a double click"),
      foreground,
    },
  ),
  type: tool(
    "Type text in any script into an element, or wherever a window's focus is. A newline is Return and a tab is Tab. Secure fields are refused.",
    { text, element: element.optional(), window: window.optional(), foreground },
  ),
  set_value: tool("Replace the text of a field, or set the number of a slider.", {
    element,
    value: text,
  }),
  press_keys: tool("Press a key or a combination in a window.", {
    window,
    keys: z.string().max(100).describe("Such as Return, Escape, ctrl+a or cmd+shift+Left"),
    repeat: z.int().min(1).max(MAX_KEY_REPEATS).optional(),
    foreground,
  }),
  scroll: tool("Scroll over an element or a point, by lines. Negative is up or left.", {
    ...place,
    down: lines,
    right: lines,
    foreground,
  }),
  drag: tool("Drag with the left button, within one app.", {
    from: z.object(place),
    to: z.object(place),
    foreground,
  }),
  wait: tool("Wait for an app to catch up.", {
    seconds: z.number().min(0).max(MAX_WAIT_SECONDS),
  }, true),
  release: tool("Say that you are done for now, so that other agents may use the app.", {}),
};

export type ToolName = keyof typeof TOOLS;
export type ToolArgs<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]["input"]>;

export interface ToolResult {
  text: string;
  /** Base64. */
  png?: string;
}

/** The one request that is not a tool. It gives up every call under way on its connection. */
export const CANCEL = "cancel";
