import { createAgent } from "../../../core/agents/create.ts";
import { sendPrompt } from "../../../core/agents/guarded_write.ts";
import { startAgent } from "../../../core/agents/start.ts";
import { stopAgent } from "../../../core/agents/stop.ts";
import { Refusal } from "../../../core/refusals.ts";
import type { Handler } from "../context.ts";

export const create: Handler<"agent.new"> = async ({ daemon, caller, asker }, args) => {
  const agent = await createAgent(daemon, {
    ...args,
    asker,
    isOwnersPrompt: caller.kind === "owner",
  });
  daemon.shellRights.noteStart(agent.id, caller);
  return agent.view;
};

export const list: Handler<"agent.list"> = ({ daemon, caller }) =>
  daemon.agents.all.filter(({ id }) => caller.kind !== "agent" || id === caller.agent)
    .map((agent) => {
      agent.followBranch();
      return agent.view;
    });

export const wait: Handler<"agent.wait"> = async ({ daemon, asker }, { id, statuses, seconds }) => {
  const agent = daemon.agents.get(id);
  let { view } = agent;
  const isGone = () => !daemon.agents.has(agent);
  const reached = await daemon.changes.until(
    () => statuses.includes((view = agent.view).status) || isGone(),
    { ms: seconds === undefined ? undefined : seconds * 1000, signal: asker.signal },
  );
  if (!reached) throw new Refusal("wait-timeout", `Its status is ${view.status}.`);
  if (isGone()) throw new Refusal("no-such-agent");
  return view;
};

export const read: Handler<"agent.read"> = ({ daemon }, { id, lines }) => {
  const [tab] = daemon.tabs.of(daemon.agents.get(id).id, "claude");
  if (!tab) throw new Refusal("no-screen");
  return { text: tab.terminal.text(lines) };
};

export const send: Handler<"agent.send"> = ({ daemon }, { id, text }) =>
  sendPrompt(daemon.agents.get(id), text);

export const stop: Handler<"agent.stop"> = async ({ daemon }, { id }) => {
  const agent = daemon.agents.get(id);
  await stopAgent(daemon, agent, "stopped");
  return agent.view;
};

export const resume: Handler<"agent.resume"> = async ({ daemon, caller, asker }, args) => {
  const agent = daemon.agents.get(args.id);
  // Setup that is not due, as on code from a fork, runs only at the owner's word.
  if (args.setup && caller.kind !== "owner") throw new Refusal("owner-only");
  // Asking to resume an agent that runs must not hand it to the caller.
  if (await startAgent(daemon, agent, { ...args, asker })) {
    daemon.shellRights.noteStart(agent.id, caller);
  }
  return agent.view;
};

export const rename: Handler<"agent.rename"> = ({ daemon }, { id, title }) =>
  daemon.agents.get(id).save({ title });
