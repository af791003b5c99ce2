/** The MCP servers that a skill declares, in its front matter or in an .mcp.json beside it. */
import * as z from "zod";
import type { Environment } from "../../os/platform/system.ts";
import { MAX_SERVERS } from "./limits.ts";
import { skillName } from "./names.ts";

export interface DeclaredServer {
  name: string;
  command: string;
  args: string[];
  env: Environment;
}

const Word = z.union([z.string(), z.number(), z.boolean()]).transform(String)
  .refine((word) => !word.includes("\0"));
const LocalServer = z.object({
  type: z.literal("stdio").optional(),
  command: Word.refine(Boolean),
  args: z.array(Word).default([]),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), Word).default({}),
});
const Servers = z.record(z.string(), z.unknown());

/** `skipped` is true if something was declared that cannot run: remote, malformed or too many. */
export function declaredServers(
  field: unknown,
  json: string | undefined,
): { servers: DeclaredServer[]; skipped: boolean } {
  const servers: DeclaredServer[] = [];
  let skipped = false;
  for (const declared of [field || {}, json === undefined ? {} : fromJson(json)]) {
    const entries = Servers.safeParse(declared).data;
    skipped ||= !entries;
    for (const [title, value] of Object.entries(entries ?? {})) {
      const name = skillName(title);
      const { data } = LocalServer.safeParse(value);
      const isNew = name !== "" && !servers.some((server) => server.name === name);
      if (data && isNew && servers.length < MAX_SERVERS) {
        servers.push({ name, command: data.command, args: data.args, env: data.env });
      } else skipped = true;
    }
  }
  return { servers, skipped };
}

function fromJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    return value.mcpServers ?? value;
  } catch {
    return null;
  }
}
