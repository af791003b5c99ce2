const RULE = /^\s*[─━╌┄]{8,}/;
const PROMPT = /^❯(\u00a0|$)/;
const FIRST_CHOICE = /^\s*❯ \d\. /;
/** A banner of block characters, or a hint that is set against the right edge. */
const DECORATION = /^\s*[▀-▟]|^ {40}/;
/** A report of the focus or the mouse, as a terminal echoes it when its program has died. */
const ECHOED_REPORTS = /\^\[\[([IO]|<\d+;\d+;\d+[Mm])/g;
/** An input box or a list of choices, with the hints under it, takes at most this many lines. */
const FOOT_LINES = 10;

/** The last `count` lines of a screen that say something: those above its input box or choices. */
export function glance(screen: string, count: number): string[] {
  const lines = screen.replace(ECHOED_REPORTS, "").split("\n").map((line) => line.trimEnd()).filter(
    Boolean,
  );
  const foot = lines.findLastIndex((line, i) =>
    FIRST_CHOICE.test(line) || (RULE.test(line) && PROMPT.test(lines[i + 1]))
  );
  const end = foot !== -1 && lines.length - foot <= FOOT_LINES ? foot : lines.length;
  return lines.slice(0, end)
    .filter((line) => !RULE.test(line) && !DECORATION.test(line))
    .slice(-count);
}
