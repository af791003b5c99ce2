/** Leaves an agent's MCP to the daemon, with only `cat` between them. */
import { VERSION } from "../../base/version.ts";
import { prepareScript, streamsBlock, waitToRead } from "../../os/platform/become.ts";
import { closeDescriptor, ENDED, readSome, writeSome } from "../../os/platform/descriptors.ts";
import { connectUnix } from "../../os/platform/unix_socket.ts";
import { PROTOCOL } from "../../protocol/channel.ts";
import { HELLO_TIMEOUT_MS } from "../../protocol/connect.ts";
import { MCP_ENDS, MCP_FOLLOWS } from "../../protocol/mcp_wire.ts";

const MAX_ANSWER_BYTES = 1024;

/** The process that the client started ends when the daemon hangs up, and alone holds its output. */
const RELAY = `exec 3<&2 4<&0 2>/dev/null
{ /bin/cat -u <&4; printf '\\n${MCP_ENDS}\\n'; } >&3 &
exec /bin/cat -u <&3 4<&-`;

/** Returns only if it cannot: with no daemon, with an older one, or outside an agent. */
export function becomeRelay(socket: string): void {
  const fd = streamsBlock() ? connectUnix(socket, { blocks: true }) : null;
  if (fd === null) return;
  const hello = JSON.stringify({ pond: PROTOCOL, version: VERSION });
  writeSome(fd, new TextEncoder().encode(`${hello}\n${MCP_FOLLOWS}\n`));
  if (readLine(fd) && readLine(fd) === MCP_FOLLOWS) prepareScript(RELAY, ["pond-mcp"])(fd);
  closeDescriptor(fd);
}

/** A byte at a time, since what follows is the client's. Null if no line comes. */
function readLine(fd: number): string | null {
  const byte = new Uint8Array(1);
  for (let line = ""; line.length < MAX_ANSWER_BYTES && waitToRead(fd, HELLO_TIMEOUT_MS);) {
    const count = readSome(fd, byte);
    if (count === ENDED) break;
    line += String.fromCharCode(...byte.subarray(0, count));
    if (line.endsWith("\n")) return line.slice(0, -1);
  }
  return null;
}
