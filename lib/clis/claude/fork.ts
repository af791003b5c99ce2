/** Claude Code can resume part of a conversation only without a terminal, so the part is written out. */
import { dirname } from "node:path";
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { objectIn } from "./config.ts";
import { transcriptOf } from "./conversation.ts";

const MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024;
/** The rest is about the old session alone: its title, cost, queue and backups of files. */
const SAID = ["user", "assistant", "attachment", "system", "progress"];

export const forkConversation: NonNullable<AgentCli["forkConversation"]> = async (
  { until, ...source },
  { env, folder: cwd },
) => {
  const path = transcriptOf(source, env);
  const info = path ? await Deno.stat(path) : null;
  if (!path || !info?.isFile || info.size > MAX_TRANSCRIPT_BYTES) return null;
  const id = crypto.randomUUID();
  const entries = (await Deno.readTextFile(path)).split("\n").map(objectIn)
    .filter(({ type, timestamp }) => SAID.includes(String(type)) && String(timestamp) <= until);
  if (!entries.some(({ type }) => type === "user")) return null;
  const lines = entries.map((entry) => `${JSON.stringify({ ...entry, sessionId: id, cwd })}\n`);
  const project = `${dirname(dirname(path))}/${cwd.replace(/[^a-zA-Z0-9]/g, "-").slice(0, 200)}`;
  await Deno.mkdir(project, { recursive: true, mode: 0o700 });
  const transcript = `${project}/${id}.jsonl`;
  await Deno.writeTextFile(transcript, lines.join(""), { createNew: true, mode: 0o600 });
  return { id, transcript };
};
