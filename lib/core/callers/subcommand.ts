import type { Duplex } from "node:stream";
import type { Home } from "../../os/home.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { Calls, Channel, NoCalls } from "../../protocol/channel.ts";

export interface Option {
  /** The value's name in the help. Without one, the option is a switch. */
  value?: string;
  repeats?: boolean;
  about: string;
  /** What its value is completed with. */
  words?: readonly string[];
}

/** Every subcommand takes these. */
export const COMMON_OPTIONS: Record<string, Option> = {
  "--json": { about: "Print the result as JSON" },
  "--help": { about: "Print the help" },
};

/** For the subcommands that an agent's CLI runs, whose environment a repository can change. */
export const HOME_OPTION: Record<string, Option> = {
  "--home": { value: "DIR", about: "The Pond folder (default: the usual one)" },
};

/** For the subcommands that read `dozingInput`. */
export const WOKEN_OPTION: Record<string, Option> = {
  "--woken": { about: "The opening brace of the input has been read" },
};

export interface Invocation<Remote extends Calls<Remote> = NoCalls> {
  operands: string[];
  value(option: string): string | undefined;
  /** Of an option that repeats. */
  values(option: string): string[];
  has(option: string): boolean;
  env: Environment;
  /** The install that this `pond` is part of. */
  root: string;
  /** The Pond folder, or the one that `--home` names. */
  home(): Home;
  /** Starts the daemon if needed, then gives up the permissions that took. */
  connect(): Promise<Channel<Remote>>;
}

/** A result for a program, and the same for a person. */
export interface Output {
  json: unknown;
  /** A string is printed as a line, and bytes as they are. */
  text: string | Uint8Array;
  /** Sentences for standard error. */
  warnings?: string[];
  /** The result is printed, and the exit code is 1. */
  failed?: boolean;
}

/** `Remote` is what it calls on the daemon. */
export interface Subcommand<Remote extends Calls<Remote> = NoCalls> {
  /** What follows the name in the usage line. Completions are read from it, and from `options`. */
  usage: string;
  summary: string;
  details?: string;
  options?: Record<string, Option>;
  /** The least and the most operands. */
  operands: [number, number];
  /** It gives up FFI itself, once it has prepared to replace its process. */
  revokesFfi?: true;
  run(invocation: Invocation<Remote>): Promise<Output | void>;
}

/** The body of `pond service NAME`. It loads its code, and serves the daemon until their socket closes. */
export type Service = (socket: Duplex) => Promise<void>;
