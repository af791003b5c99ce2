import * as z from "zod";
import { BrowserAction, OwnerInput } from "../../../features/browser/actions.ts";
import type { BrowserCommands } from "../api.ts";
import * as checked from "../../../base/text/checked.ts";
import * as browser from "../handlers/browser.ts";
import { AGENT, anAgent, owners, repo, type Rows } from "./row.ts";

const origin = checked.WebUrl;

export const BROWSER_COMMANDS: Rows<BrowserCommands> = {
  "self.browser": {
    wants: "use its browser",
    access: AGENT,
    quiet: true,
    args: BrowserAction,
    run: browser.act,
  },
  "browser.grant": owners(
    "grant an origin",
    anAgent.extend({ origin, scope: z.enum(["once", "project"]) }),
    browser.grant,
  ),
  "browser.revoke": owners("revoke an origin", anAgent.extend({ origin }), browser.revoke),
  "project.revokeOrigin": owners(
    "revoke a project's origin",
    z.object({ repo, origin }),
    browser.revokeForProject,
  ),
  "browser.frame": owners(
    "watch a browser",
    anAgent.extend({ after: z.int().min(0) }),
    browser.frame,
  ),
  "browser.takeOver": owners("take over a browser", anAgent, browser.takeOver),
  "browser.input": owners(
    "use a browser as you",
    anAgent.extend({ input: OwnerInput }),
    browser.input,
  ),
  "browser.handBack": owners("hand back a browser", anAgent, browser.handBack),
};
