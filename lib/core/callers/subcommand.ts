import type { Home } from "../../os/home.ts";
import type { Client } from "../../protocol/client.ts";
import type { Environment } from "../../os/platform/system.ts";

export interface Option {
  /** The value's name in the help. Without one, the option is a switch. */
  value?: string;
  about: string;
}

/** Every subcommand takes these. */
export const COMMON_OPTIONS: Record<string, Option> = {
  "--json": { about: "Print the result as JSON" },
  "--help": { about: "Print the help" },
};

export interface Invocation {
  operands: string[];
  value(option: string): string | undefined;
  has(option: string): boolean;
  env: Environment;
  /** The install that this `pond` is part of. */
  root: string;
  home(): Home;
  /** Starts the daemon if needed, then gives up the permissions that took. */
  connect(): Promise<Client>;
}

/** A result for a program, and the same for a person. */
export interface Output {
  json: unknown;
  /** A string is printed as a line, and bytes as they are. */
  text: string | Uint8Array;
  /** The result is printed, and the exit code is 1. */
  failed?: boolean;
}

export interface Subcommand {
  /** What follows the name in the usage line. Completions are read from it, and from `options`. */
  usage: string;
  summary: string;
  details?: string;
  options?: Record<string, Option>;
  /** The least and the most operands. */
  operands: [number, number];
  run(invocation: Invocation): Promise<Output | void>;
}
