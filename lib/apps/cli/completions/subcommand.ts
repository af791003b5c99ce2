import { revoke } from "../../../os/process/own.ts";
import type { Subcommand } from "../../../core/callers/subcommand.ts";

/** The table holds this subcommand too, so it is asked for late. */
export function completions(subcommands: () => Record<string, Subcommand>): Subcommand {
  return {
    usage: "bash|zsh|fish",
    summary: "Print a shell's completion script",
    details: [
      'In ~/.bashrc:                 eval "$(pond completions bash)"',
      'In ~/.zshrc, after compinit:  eval "$(pond completions zsh)"',
      "In config.fish:               pond completions fish | source",
    ].join("\n"),
    // The scripts add the words typed so far.
    operands: [1, Infinity],
    async run(invocation) {
      revoke("run", "sys");
      return (await import("./answer.ts")).answer(subcommands(), invocation);
    },
  };
}
