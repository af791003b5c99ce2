import { existsSync, globSync } from "node:fs";
import type { Environment } from "../../os/platform/system.ts";
import { codexFolder } from "./config.ts";

type Conversation = { id: string; transcript: string | null };

/** Codex saves a conversation at its first prompt, in a file that has its id in the name. */
export function locate({ id, transcript }: Conversation, env: Environment): string | null {
  if (transcript === null) return null;
  const isIts = transcript.startsWith("/") && transcript.endsWith(`-${id}.jsonl`);
  if (isIts && existsSync(transcript)) return transcript;
  const cwd = `${codexFolder(env)}/sessions`;
  const [found] = existsSync(cwd) ? globSync(`*/*/*/rollout-*-${id}*.jsonl*`, { cwd }).sort() : [];
  return found ? `${cwd}/${found}` : null;
}

/** What `codex resume` takes, or null. */
export function findConversation(conversation: Conversation, env: Environment): string | null {
  return locate(conversation, env) && conversation.id;
}
