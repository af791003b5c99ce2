import { HOME_OPTION, type Subcommand, WOKEN_OPTION } from "../../core/callers/subcommand.ts";
import { executable } from "../../os/install/layout.ts";
import { revoke } from "../../os/process/own.ts";

export const computerMcp: Subcommand = {
  usage: "",
  summary: "For an agent: serve the computer use tools on standard input and output",
  options: { ...HOME_OPTION, ...WOKEN_OPTION },
  operands: [0, 0],
  revokesFfi: true,
  async run({ home, root, has }) {
    const { serveComputerMcp } = await import("./mcp.ts");
    const serving = serveComputerMcp(home(), {
      command: [executable(root, "pond"), "computer-mcp", "--home", home().root],
      isWoken: has("--woken"),
    });
    // It keeps what a unix socket needs, since it connects only when a tool is called.
    revoke("ffi", "run", "sys");
    await serving;
  },
};
