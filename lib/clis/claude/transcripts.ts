/** The lines of Claude Code's transcripts. tests/history_test.ts holds these to the real program. */
import type { Said, Transcripts } from "../../core/agents/transcripts.ts";
import { claudeFolder, type Json, objectOf } from "./config.ts";

/** A line says what it is before its content, and has only one block of the model's. */
const UNSAID =
  /^\{"type":"(?!user"|assistant"|ai-title"|custom-title")|"isSidechain":true|"content":\[\{"type":"thinking"|"attachment":\{"type":"(?!queued_command")/;
const TOOL = /"content":\[\{"(tool_use_id":|type":"tool_(result|use)")/;
const PASTE_MARK = /\n*<\/?pasted_content\b[^>]*>\n?/g;
/** What Claude Code itself writes in the user's name. */
const NOT_THE_USERS =
  /^(<(system-reminder|task-notification|local-command-\w+|command-\w+)>|\[Request interrupted by user)/;

function blocksOf(content: unknown): Json[] {
  return Array.isArray(content) ? content.map(objectOf) : [{ type: "text", text: content }];
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function readBlock(block: Json, from: "user" | "agent"): Said[] {
  if (block.type === "tool_use") {
    const words = [block.name, ...Object.values(objectOf(block.input))].map(textOf);
    return [{ from: "tool", text: words.filter(Boolean).join("\n") }];
  }
  if (block.type === "tool_result") {
    const text = blocksOf(block.content).map(({ text }) => textOf(text)).join("\n");
    return [{ from: "tool", text }];
  }
  const text = block.type === "text" ? textOf(block.text) : "";
  if (from === "agent") return [{ from, text }];
  if (NOT_THE_USERS.test(text)) return [];
  return [{ from, text: text.replace(PASTE_MARK, "\n").trim() }];
}

function read(parsed: unknown): Said[] {
  const line = objectOf(parsed);
  const { type, attachment } = line;
  if (type === "ai-title" || type === "custom-title") {
    return [{ from: "title", text: textOf(line.aiTitle ?? line.customTitle) }];
  }
  if (line.isSidechain || line.isMeta || line.isCompactSummary) return [];
  // A prompt that came in the middle of a turn.
  const queued = objectOf(attachment).type === "queued_command" && objectOf(attachment).prompt;
  if (type !== "user" && type !== "assistant" && !queued) return [];
  const message = objectOf(line.message);
  // An error, or "No response requested", is in the model's place but is not its answer.
  const isMadeUp = line.isApiErrorMessage || message.model === "<synthetic>";
  return blocksOf(queued || message.content)
    .flatMap((block) => readBlock(block, type === "assistant" ? "agent" : "user"))
    .map(({ from, text }) => ({
      from: isMadeUp ? "tool" : from,
      text,
      at: textOf(line.timestamp) || undefined,
    }));
}

export const TRANSCRIPTS: Transcripts = {
  folders: (login) => [`${claudeFolder(login)}/projects`],
  groupOf: (folder) => folder.replace(/[^a-zA-Z0-9]/g, "-"),
  glance: (start) => UNSAID.test(start) ? "nothing" : TOOL.test(start) ? "tool" : "said",
  read,
};
