const RULE = /^\s*[─━╌┄]{8,}/;
/** An input box and the hints under it take at most this many lines. */
const INPUT_BOX_LINES = 8;

/** The last `count` lines of a screen that say something, without the input box at its foot. */
export function glance(screen: string, count: number): string[] {
  const lines = screen.split("\n").map((line) => line.trimEnd()).filter(Boolean);
  const box = lines.findLastIndex((line, i) =>
    RULE.test(line) && /^❯(\u00a0|$)/.test(lines[i + 1])
  );
  const end = box !== -1 && lines.length - box <= INPUT_BOX_LINES ? box : lines.length;
  return lines.slice(0, end)
    .filter((line) => !RULE.test(line))
    // Text that is set against the right edge would be cut off.
    .map((line) => line.replace(/ {12,}/g, "  "))
    .slice(-count);
}
