import { MAX_PROMPT_BYTES } from "../../base/limits.ts";
import { readInput } from "../../os/process/own.ts";
import { refusal } from "../refusals.ts";
import type { Invocation } from "./subcommand.ts";

export function number({ value }: Invocation, option: string): number | undefined {
  const text = value(option);
  if (text === undefined) return undefined;
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) {
    throw refusal(
      "bad-argument",
      `${option} needs a number${text.startsWith("-") ? " that is not negative" : ""}.`,
    );
  }
  return Number(text);
}

/** A usage that ends in dots takes no full stop. */
export function usageSentence(name: string, usage: string): string {
  return `Usage: pond ${name} ${usage}`.trimEnd().replace(/[^.]$/, "$&.");
}

/** The operands as one text, or standard input for a lone "-". */
export function textOf(operands: string[]): string | Promise<string> {
  const text = operands.join(" ");
  // Twice the limit, since a CRLF counts as one byte.
  return text === "-" ? readInput(2 * MAX_PROMPT_BYTES) : text;
}
