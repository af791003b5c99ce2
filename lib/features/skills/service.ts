/** `pond service skills`: runs the servers of one use of a skill. */
import type { Duplex } from "node:stream";
import { linkOver } from "../../protocol/link.ts";
import { startSkillServers } from "./servers.ts";
import { LINK, type ServiceCalls, type SkillServers } from "./servers_link.ts";

export async function serveSkills(socket: Duplex): Promise<void> {
  let running: Promise<SkillServers> | undefined;
  const methods: ServiceCalls = {
    async start({ servers, ...place }) {
      const { tools, failed } = await (running = startSkillServers(servers, place));
      return { tools, failed };
    },
    call: async ({ name, args }, signal) => (await running!).call(name, args, signal),
    close: async () => await (await running)?.close(),
  };
  await linkOver(socket, { ...LINK, methods }).closed;
  await methods.close({});
}
