/** How a connection to the daemon turns to MCP. `pond mcp` loads this, so it imports nothing. */

/** The line after the handshake. The daemon repeats it to agree, and an older one hangs up. */
export const MCP_FOLLOWS = "mcp";
/** Stands for the end of the client's input, since a shell cannot close half of a socket. */
export const MCP_ENDS = "end";
/** More than a tool may be given, so that too much is refused and the session goes on. */
export const MAX_MCP_LINE_BYTES = 10 * 1024 * 1024;
