/** How a shell is asked for its environment. */
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import type { Environment } from "../platform/system.ts";

export const REPORT_OSC = 7799;
export const MAX_REPORT_BYTES = 4 * 1024 * 1024;

const PRINT = `/usr/bin/printf '\\033]${REPORT_OSC};%s\\007'`;

/**
 * It means the same in every shell's language. The answer comes in escape sequences, which a
 * terminal leaves whole and which stand apart from whatever start-up files print.
 */
export const REPORT_COMMAND =
  `/usr/bin/env -0 | /usr/bin/base64 | /usr/bin/fold -w 4096 | /usr/bin/xargs ${PRINT}; ${PRINT} .`;

export interface Question {
  shell: string;
  flags: string[];
  env: Environment;
  timeoutMs: number;
}

/** `next` is another shell, to which the start-up files handed over with this `env`. */
export type Answer =
  | { env: Environment; next?: Pick<Question, "shell" | "flags"> }
  | "exits"
  | "waits";

export type Ask = (question: Question) => Promise<Answer>;

/** Some shells read their start-up files only when no command is among their arguments. */
export function takesCommand(shell: string): boolean {
  return !/^(t?csh|elvish)$/.test(basename(shell));
}

/** Null until the payloads of all the escape sequences are there. */
export function reportIn(payloads: string[]): Environment | null {
  if (payloads.at(-1) !== "." || payloads.length < 2) return null;
  return environmentFrom(
    Buffer.from(payloads.slice(0, -1).join(""), "base64").toString().split("\0"),
  );
}

export function environmentFrom(entries: string[]): Environment {
  const matches = entries.map((entry) => entry.match(/^([^=]+)=(.*)$/s));
  return Object.fromEntries(matches.flatMap((match) => match ? [[match[1], match[2]]] : []));
}
