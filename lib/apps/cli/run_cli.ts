import arg from "arg";
import { type Failure, Refusal } from "../../base/refusal.ts";
import { explain } from "../../base/trouble.ts";
import { VERSION } from "../../base/version.ts";
import type { Invocation, Output, Subcommand } from "../../core/callers/subcommand.ts";
import { usageSentence } from "../../core/callers/operands.ts";
import { refusal } from "../../core/refusals.ts";
import { findHome, homeAt } from "../../os/home.ts";
import { print, revoke, revokeAll } from "../../os/process/own.ts";
import { connectOrStart } from "../../protocol/start_daemon.ts";
import { wholeResult } from "../daemon/older_daemon.ts";
import { openWindow } from "./daemon_commands.ts";
import { helpFor, overview } from "./help.ts";
import { progressOf } from "./progress.ts";
import { SUBCOMMANDS } from "./subcommands.ts";

const EXIT_CODES: Record<Failure["kind"], number> = { failed: 1, usage: 2, refused: 3, timeout: 4 };
const ASKING = "pond: Waiting for your answer to a question in Pond's window.";

/** Runs one command line and returns its exit code. */
export async function runCli(argv: string[], root: string): Promise<number> {
  if (!SUBCOMMANDS[argv[0]]?.revokesFfi) revoke("ffi");
  const wantsJson = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined)
    .includes("--json");
  try {
    const output = await run(argv, root);
    for (const warning of output?.warnings ?? []) print(Deno.stderr, `pond: ${warning}`);
    const text = output && (wantsJson ? JSON.stringify(output.json) : output.text);
    if (text) print(Deno.stdout, text);
    return output?.failed ? EXIT_CODES.failed : 0;
  } catch (error) {
    const failure = explain(error)?.failure;
    if (!failure) throw error;
    print(Deno.stderr, wantsJson ? JSON.stringify({ error: failure }) : `pond: ${failure.message}`);
    return EXIT_CODES[failure.kind];
  }
}

async function run(argv: string[], root: string): Promise<Output | void> {
  const words = argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const position = words.findIndex((word) => !word.startsWith("-"));
  const name = words[position] ?? "";
  if (name && !Object.hasOwn(SUBCOMMANDS, name)) {
    throw refusal("bad-usage", "There is no such command.");
  }
  const subcommand = name ? SUBCOMMANDS[name] : openWindow;
  const misuse = (cause: string) =>
    new Refusal({ code: "bad-usage", kind: "usage", message: helpHint(name) }, cause);
  const flags = parse(words.filter((_, index) => index !== position), subcommand, misuse);

  if (flags["--help"]) {
    const help = name ? helpFor(name, subcommand) : overview(SUBCOMMANDS);
    return { json: { help }, text: help };
  }
  if (flags["--version"]) return { json: { version: VERSION }, text: `pond ${VERSION}` };
  const [least, most] = subcommand.operands;
  if (flags._.length < least || flags._.length > most) {
    throw misuse(usageSentence(name, subcommand.usage));
  }

  const env = Deno.env.toObject();
  const invocation: Invocation = {
    operands: flags._,
    value: (option) => flags[option],
    values: (option) => flags[option] ?? [],
    has: (option) => flags[option] !== undefined,
    env,
    root,
    home: () => flags["--home"] ? homeAt(flags["--home"]) : findHome(env),
    async connect() {
      const client = await connectOrStart({ home: findHome(env), root, env });
      revokeAll();
      client.adjust({
        amend: wholeResult,
        onAsking: Deno.stderr.isTerminal() ? () => print(Deno.stderr, ASKING) : undefined,
      });
      return client;
    },
  };
  using _ = progressOf(name, flags._, env.TERM);
  return await subcommand.run(invocation);
}

function helpHint(name: string): string {
  return `See \`pond ${name ? `${name} ` : ""}--help\`.`;
}

function parse(
  words: string[],
  { options = {} }: Subcommand,
  misuse: (cause: string) => Refusal,
): arg.Result<arg.Spec> {
  const spec: arg.Spec = {
    "--json": Boolean,
    "--help": Boolean,
    "-h": "--help",
    "--version": Boolean,
  };
  for (const [name, { value, repeats }] of Object.entries(options)) {
    spec[name] = repeats ? [String] : value ? String : Boolean;
  }
  // The word after an option is its value even if it starts with a dash, as in `--title -x`.
  const argv: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (word === "--") {
      argv.push(...words.slice(index));
      break;
    }
    const takesNext = Object.hasOwn(options, word) && options[word].value &&
      index + 1 < words.length;
    argv.push(takesNext ? `${word}=${words[++index]}` : word);
  }
  try {
    return arg(spec, { argv });
  } catch (error) {
    if (!(error instanceof arg.ArgError)) throw error;
    const option = error.message.match(/ (--?[\w-]{1,40})$/)?.[1] ?? "An option";
    throw misuse(
      error.code === "ARG_UNKNOWN_OPTION"
        ? `${option} is not known. Put -- before text that starts with a dash.`
        : `${option} needs a value.`,
    );
  }
}
