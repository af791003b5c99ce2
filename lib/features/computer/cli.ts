import { revoke } from "../../os/process/own.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { homeAt } from "../../os/home.ts";

export const computerMcp: Subcommand = {
  usage: "",
  summary: "For Claude Code: serve the computer use tools on standard input and output",
  options: { "--home": { value: "DIR", about: "The Pond folder (default: the usual one)" } },
  operands: [0, 0],
  async run({ value, home }) {
    const { serveComputerMcp } = await import("./mcp.ts");
    const named = value("--home");
    // It keeps what a unix socket needs, since it connects only when a tool is called.
    revoke("run", "sys");
    await serveComputerMcp(named ? homeAt(named) : home());
  },
};
