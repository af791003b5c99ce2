/** For a subcommand that reads lines of JSON, and keeps nothing from one line to the next. */
import { prepareScript, streamsBlock, waitToRead } from "../platform/become.ts";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 10;

/** Any other first byte is white space, or starts a line that was no JSON object with it. */
const DOZE = `case $(exec /bin/dd bs=1 count=1 2>/dev/null) in
  '{') exec "$0" "$@" --woken ;;
  *) exec "$0" "$@" ;;
esac`;

export interface Dozing {
  /** The program and arguments that start this subcommand. */
  command: string[];
  /** Whether it was given `--woken`, which says that its first byte has been read. */
  isWoken: boolean;
  quietMs: number;
  /** Only while nothing else is under way, since the wait holds up the whole process. */
  mayDoze?(): boolean;
}

/**
 * The chunks of standard input. After `quietMs` with none, the process becomes a shell that waits
 * for the next byte and then runs `command` anew. Call it while FFI is allowed.
 */
export function dozingInput(
  { command, isWoken, quietMs, mayDoze = () => true }: Dozing,
): AsyncGenerator<Uint8Array> {
  const doze = streamsBlock() ? prepareScript(DOZE, command) : null;
  return (async function* () {
    const buffer = new Uint8Array(CHUNK_BYTES);
    if (isWoken) yield new TextEncoder().encode("{");
    for (let isWithinLine = isWoken;;) {
      if (doze && !isWithinLine && mayDoze() && !waitToRead(0, quietMs)) doze();
      const count = await Deno.stdin.read(buffer);
      if (count === null) return;
      isWithinLine = buffer[count - 1] !== NEWLINE;
      yield buffer.subarray(0, count);
    }
  })();
}
