import type { Handler } from "../context.ts";

export const start: Handler<"computer.start"> = async ({ daemon }) => {
  await daemon.settings.ready;
  await daemon.computer.start();
};

export const frame: Handler<"computer.frame"> = ({ daemon }, { id }) => ({
  png: daemon.computer.frame(daemon.agents.get(id).id),
});

export const stop: Handler<"computer.stop"> = ({ daemon }, { id }) =>
  daemon.computer.stop(daemon.agents.get(id).id);

export const setEnabled: Handler<"settings.computerUse"> = ({ daemon }, { enabled }) =>
  daemon.settings.setComputerUse(enabled);
