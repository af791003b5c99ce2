/** How a CLI keeps its conversations: each in one file, whose name ends in `ID.jsonl`. */
import type { Environment } from "../../os/platform/system.ts";

/** One part of a conversation. Outside text. */
export interface Said {
  /** "tool" is a call or its result, and "title" what the CLI has named the conversation. */
  from: "user" | "agent" | "tool" | "title";
  text: string;
  /** In ISO form. */
  at?: string;
}

export interface Transcripts {
  /** The folders that hold its transcripts, at any depth. */
  folders(login: Environment): string[];
  /** The name of the folder in those that holds all the conversations of one working folder. */
  groupOf?(workingFolder: string): string;
  /**
   * Most of a file is not conversation, so this judges a line by its first few hundred bytes.
   * "tool" is for a line that can hold only that. When in doubt, say "said".
   */
  glance(start: string): "said" | "tool" | "nothing";
  /** What one line says, as parsed from JSON. It may throw for one of another shape. */
  read(line: unknown): Said[];
}

/** What is known of where a conversation is. None of it is trusted. */
export interface Whereabouts {
  id: string;
  transcript: string | null;
}
