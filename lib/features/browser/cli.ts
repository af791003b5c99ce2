import type { Service } from "../../core/callers/subcommand.ts";
import { releaseFreeMemory } from "../../os/platform/free_memory.ts";

export const browserService: Service = async (socket) => {
  const { serveBrowser } = await import("./service/serve.ts");
  releaseFreeMemory();
  await serveBrowser(socket);
};
