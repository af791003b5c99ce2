import type { Transcripts } from "../../core/agents/transcripts.ts";
import type { Service } from "../../core/callers/subcommand.ts";
import { revoke } from "../../os/process/own.ts";

/** `load` gives each CLI's reader, by its id. */
export function historyService(load: () => Promise<Record<string, Transcripts>>): Service {
  return async (socket) => {
    revoke("run", "sys", "net");
    const [{ serveHistory }, readers] = await Promise.all([import("./service.ts"), load()]);
    revoke("write", "env");
    await serveHistory(socket, readers);
  };
}
