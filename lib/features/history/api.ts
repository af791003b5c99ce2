/** Between the page, the daemon and `pond service history`. All text here is outside text. */
import type { Said, Whereabouts } from "../../core/agents/transcripts.ts";

export type { Said };

export const SERVICE_PROTOCOL = 1;
export const MAX_QUERY_LENGTH = 500;

/** Where to look for one agent's conversations. */
export interface Source extends Whereabouts {
  agent: string;
  cli: string;
  /** Where its CLI runs. */
  folder: string;
  createdAt: string;
  /** A first prompt that its CLI has yet to take. */
  prompt: string | null;
}

/** A match, with some of the text around it. */
export interface Excerpt extends Omit<Said, "text"> {
  before: string;
  match: string;
  after: string;
}

export interface Hit {
  agent: string;
  /** How many messages match. */
  count: number;
  /** Of the first few. */
  excerpts: Excerpt[];
}

/** Some messages of a conversation, from the one at `start` on. */
export interface Messages {
  said: Said[];
  start: number;
  total: number;
}

/** For each CLI, the folders that hold its transcripts. */
export type Folders = Record<string, string[]>;

export interface ServiceMethods {
  /** Goes through as many of the sources as it can in a moment, and says how many that was. */
  search(args: { folders: Folders; sources: Source[]; text: string }): Promise<
    { hits: Hit[]; searched: number; unreadable: number }
  >;
  /** The newest matches, oldest first, tools included. */
  find(args: { folders: Folders; source: Source; text: string; caseSensitive: boolean }): Promise<
    { excerpts: Excerpt[]; hasMore: boolean }
  >;
  /** With no `start`, it has the first message that matches `seek`, or else the very first. */
  messages(args: { folders: Folders; source: Source; start?: number; seek?: string }): Promise<
    Messages
  >;
}
