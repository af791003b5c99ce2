/** The owner's use of terminals. */
import { Buffer } from "node:buffer";
import { spareShell } from "../../../core/agents/shells.ts";
import { Refusal } from "../../../core/refusals.ts";
import type { Handler } from "../context.ts";

export const openShell: Handler<"shell.open"> = async ({ daemon }, { id, size }) =>
  (await spareShell(daemon, daemon.agents.get(id), size)).view;

export const attach: Handler<"terminal.attach"> = ({ daemon }, { terminal }) =>
  daemon.window.feed.attach(daemon.tabs.get(terminal));

export const detach: Handler<"terminal.detach"> = ({ daemon }, { terminal }) =>
  daemon.window.feed.detach(terminal);

export const ack: Handler<"terminal.ack"> = ({ daemon }, { terminal, bytes }) =>
  daemon.window.feed.ack(terminal, bytes);

export const input: Handler<"terminal.input"> = ({ daemon }, { terminal, data }) =>
  daemon.tabs.get(terminal).type(Buffer.from(data, "base64"));

export const resize: Handler<"terminal.resize"> = ({ daemon }, { terminal, ...size }) =>
  daemon.tabs.get(terminal).terminal.resize(size);

export const close: Handler<"terminal.close"> = ({ daemon }, { terminal }) => {
  const tab = daemon.tabs.get(terminal);
  if (tab.about.kind === "claude") throw new Refusal("claude-terminal");
  return daemon.tabs.close(tab);
};
