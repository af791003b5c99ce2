import type { Service } from "../../core/callers/subcommand.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";
import { revoke } from "../../os/process/own.ts";

export const containedService: Service = async (socket) => {
  revoke("run");
  const { serveContained } = await import("./network/serve.ts");
  releaseFreeMemory();
  await serveContained(socket);
};
