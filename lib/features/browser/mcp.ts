import type { Tool, ToolContent } from "../../core/callers/tool.ts";
import { type ActionName, ARGUMENTS, type BrowserAction } from "./actions.ts";
import type { BrowserResult } from "./api.ts";
import type { BrowserCalls } from "./daemon.ts";
import { fenced } from "./fence.ts";
import { MAX_WAIT_SECONDS } from "./limits.ts";

const DESCRIPTIONS: Record<ActionName, string> = {
  navigate:
    "Open a page in your own browser, which your owner can watch. Your port block ($POND_PORT and the nine after it) and localhost ports that your processes listen on are open to you, as are the origins that your owner has granted; any other asks your owner. Then take a snapshot.",
  history: "Go back, go forward or reload.",
  snapshot:
    "Read the page as an accessibility tree. Controls carry references such as [e12] for the other browser tools, which last as long as their elements.",
  click:
    "Click an element. Away from localhost, your owner is asked first if its label suggests that it sends, buys or deletes. Any other click just happens.",
  hover: "Move the pointer over an element.",
  type:
    "Fill in a field, and submit its form if you say so. The site gets the text. Away from localhost, password fields are refused: ask your owner to take over the browser and sign in.",
  select: "Choose options in a native list.",
  keys:
    "Press keys one after another, wherever the focus is. They can press buttons and submit forms, and ask your owner as a click would.",
  scroll:
    "Scroll the page, or the area that holds an element. With an element and no distance, bring it into view.",
  wait:
    `Wait for text to appear or go, for 10 seconds or as many as you give, up to ${MAX_WAIT_SECONDS}. Without text, just wait.`,
  resize: "Set the size of the page in CSS pixels.",
  screenshot: "See the visible page, the whole page or one element. To act, use a snapshot.",
  console: "Read the console messages and uncaught errors since the last navigation.",
  failed_requests:
    "List the requests that failed, were blocked or got an error status since the last navigation.",
  tabs: "List your tabs, after selecting or closing one if you give its number.",
  dialog:
    "Accept or dismiss the page's alert, confirm or prompt dialog. Accepting may confirm what the page was about to do.",
  upload:
    "Give files from your worktree to a file field, or to a button that opens one. The site can read them at once, and your owner is not asked.",
};

const READ_ONLY: ActionName[] = ["snapshot", "wait", "screenshot", "console", "failed_requests"];

function contentOf({ note, page, image }: BrowserResult): ToolContent[] {
  const text = [note, page && fenced(page)].filter(Boolean).join("\n");
  return [{ type: "text", text }, ...(image ? [{ type: "image", ...image } as const] : [])];
}

/** One tool for each action. None of them grants anything. */
export const BROWSER_TOOLS: Record<string, Tool<BrowserCalls>> = Object.fromEntries(
  (Object.keys(ARGUMENTS) as ActionName[]).map((action): [string, Tool<BrowserCalls>] => [
    `browser_${action}`,
    {
      description: DESCRIPTIONS[action],
      input: ARGUMENTS[action],
      readOnly: READ_ONLY.includes(action),
      call: (daemon, args) =>
        daemon.call("self.browser", { ...args, action } as BrowserAction).then(contentOf),
    },
  ]),
);
