import type { Service } from "../../core/callers/subcommand.ts";
import { revoke } from "../../os/process/own.ts";

export const updatesService: Service = async (socket) => {
  revoke("run", "sys");
  const { serveUpdates } = await import("./service.ts");
  revoke("read", "write");
  await serveUpdates(socket);
};
