/** `codex fork` takes a whole conversation, so the part up to a turn is written out. */
import { basename, dirname } from "node:path";
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { locate } from "./conversation.ts";

const MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024;

export const forkConversation: NonNullable<AgentCli["forkConversation"]> = async (
  { until, ...source },
  { env, folder },
) => {
  const path = locate(source, env);
  // Codex compresses an old one.
  const info = path?.endsWith(".jsonl") ? await Deno.stat(path) : null;
  if (!path || !info?.isFile || info.size > MAX_TRANSCRIPT_BYTES) return null;
  const id = crypto.randomUUID();
  const lines = (await Deno.readTextFile(path)).replaceAll(source.id, id).split("\n").slice(0, -1);
  const end = lines.findIndex((line) => (line.match(/"timestamp":"([^"]*)"/)?.[1] ?? "") > until);
  const [first, ...rest] = end === -1 ? lines : lines.slice(0, end);
  if (!first?.includes('"type":"session_meta"')) return null;
  const meta = first.replace(/"cwd":"([^"\\]|\\.)*"/, () => `"cwd":${JSON.stringify(folder)}`);
  const transcript = `${dirname(path)}/${basename(path).replace(source.id, id)}`;
  const text = [meta, ...rest, ""].join("\n");
  await Deno.writeTextFile(transcript, text, { createNew: true, mode: 0o600 });
  return { id, transcript };
};
