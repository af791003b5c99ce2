import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import { AGENT, anAgent, type CallsOf, command, owners, repo } from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import { BrowserAction, OwnerInput } from "./actions.ts";
import { type BrowserNeeds, browsersFor } from "./for_daemon.ts";
import { originsOf, setOrigins } from "./settings.ts";

const origin = checked.WebUrl;

export type BrowserCalls = CallsOf<ReturnType<typeof browserFeature>["commands"]>;

export function browserFeature(host: BrowserNeeds) {
  const { agents, settings } = host;
  const browsers = browsersFor(host);
  const commands = {
    /** It may wait on a sheet. */
    "self.browser": command({
      wants: "use its browser",
      access: AGENT,
      quiet: true,
      args: BrowserAction,
      run: async (action, { caller, asker }) => {
        const agent = agents.calling(caller);
        await settings.ready;
        await host.hooks.run("beforeBrowsing", agent);
        return browsers.act(agent.id, action, asker);
      },
    }),
    /** The window sends it only for a guarded click. */
    "browser.grant": owners(
      "grant an origin",
      anAgent.extend({ origin, scope: z.enum(["once", "project"]) }),
      ({ id, origin, scope }) => browsers.grant(agents.get(id).id, origin, scope),
    ),
    /** Takes back both kinds of grant. */
    "browser.revoke": owners(
      "revoke an origin",
      anAgent.extend({ origin }),
      ({ id, origin }) => browsers.revoke(agents.get(id).id, origin),
    ),
    "project.revokeOrigin": owners(
      "revoke a project's origin",
      z.object({ repo, origin }),
      ({ repo, origin }) => browsers.revokeForProject(repo, origin),
    ),
    /** Waits a few seconds for a frame with a serial above `after`. Null at once with no browser. */
    "browser.frame": owners(
      "watch a browser",
      anAgent.extend({ after: z.int().min(0) }),
      ({ id, after }) => browsers.frame(agents.get(id).id, after),
    ),
    "browser.takeOver": owners(
      "take over a browser",
      anAgent,
      ({ id }) => browsers.takeOver(agents.get(id).id),
    ),
    "browser.input": owners(
      "use a browser as you",
      anAgent.extend({ input: OwnerInput }),
      ({ id, input }) => browsers.input(agents.get(id).id, input),
    ),
    "browser.handBack": owners(
      "hand back a browser",
      anAgent,
      ({ id }) => browsers.handBack(agents.get(id).id),
    ),
  };
  return {
    commands,
    hooks: {
      projectRemoved: (repo) => setOrigins(settings, repo, []),
      settingsReloaded: () => browsers.applyGrants(),
      daemonStopping: () => browsers.close(),
    },
    /** Null until it has used its browser. */
    agentState: (agent) => ({ browser: browsers.state(agent.id) }),
    projectState: (repo) => ({ origins: originsOf(settings, repo) }),
  } satisfies Feature;
}
