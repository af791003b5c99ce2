import type { Handler } from "../context.ts";
import { self } from "./self.ts";

export const act: Handler<"self.browser"> = async (context, action) => {
  await context.daemon.settings.ready;
  return context.daemon.browsers.act(self(context).id, action, context.asker);
};

export const grant: Handler<"browser.grant"> = (
  { daemon: { browsers, agents } },
  { id, origin, scope },
) => browsers.grant(agents.get(id).id, origin, scope);

export const revoke: Handler<"browser.revoke"> = (
  { daemon: { browsers, agents } },
  { id, origin },
) => browsers.revoke(agents.get(id).id, origin);

export const revokeForProject: Handler<"project.revokeOrigin"> = ({ daemon }, { repo, origin }) =>
  daemon.browsers.revokeForProject(repo, origin);

export const frame: Handler<"browser.frame"> = ({ daemon: { browsers, agents } }, { id, after }) =>
  browsers.frame(agents.get(id).id, after);

export const takeOver: Handler<"browser.takeOver"> = ({ daemon: { browsers, agents } }, { id }) =>
  browsers.takeOver(agents.get(id).id);

export const input: Handler<"browser.input"> = ({ daemon: { browsers, agents } }, { id, input }) =>
  browsers.input(agents.get(id).id, input);

export const handBack: Handler<"browser.handBack"> = ({ daemon: { browsers, agents } }, { id }) =>
  browsers.handBack(agents.get(id).id);
