import { existsSync, globSync } from "node:fs";
import { basename } from "node:path";
import type { Environment } from "../../os/platform/system.ts";
import { claudeFolder } from "./config.ts";

/**
 * What `--resume` takes, or null. Claude Code saves a conversation at its first prompt. `claude` may
 * be a wrapper that gives it another folder, so a transcript found elsewhere is named by its path.
 */
export function findConversation(
  conversation: { id: string; transcript: string | null },
  env: Environment,
): string | null {
  const path = transcriptOf(conversation, env);
  return path?.startsWith(`${claudeFolder(env)}/projects/`) ? conversation.id : path;
}

export function transcriptOf(
  { id, transcript }: { id: string; transcript: string | null },
  env: Environment,
): string | null {
  const inFolder = (folder: string) =>
    existsSync(`${folder}/projects`)
      ? [...Deno.readDirSync(`${folder}/projects`)].map(({ name }) =>
        `${folder}/projects/${name}/${id}.jsonl`
      ).find(existsSync)
      : undefined;
  const usualPlace = inFolder(claudeFolder(env));
  if (usualPlace || transcript === null) return usualPlace ?? null;
  if (
    transcript.startsWith("/") && basename(transcript) === `${id}.jsonl` && existsSync(transcript)
  ) {
    return transcript;
  }
  // No hook has said where it is.
  const usual = globSync([".claude*/projects", ".config/claude*/projects"], { cwd: env.HOME });
  return usual.map((path) => inFolder(`${env.HOME}/${path.replace(/\/projects$/, "")}`)).find(
    Boolean,
  ) ?? null;
}
