import { HOME_OPTION, type Subcommand } from "../../core/callers/subcommand.ts";
import { revoke } from "../../os/process/own.ts";

export const computerMcp: Subcommand = {
  usage: "",
  summary: "For an agent: serve the computer use tools on standard input and output",
  options: HOME_OPTION,
  operands: [0, 0],
  async run({ home }) {
    const { serveComputerMcp } = await import("./mcp.ts");
    // It keeps what a unix socket needs, since it connects only when a tool is called.
    revoke("run", "sys");
    await serveComputerMcp(home());
  },
};
