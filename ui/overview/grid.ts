export const GAP = 12;
const LEAST = { width: 280, height: 150 };
/** The shape that shows most of a terminal's lines. */
const ASPECT = 1.7;

/** How `count` cards fill a room. Those that do not fit at the least size make it scroll. */
export function gridFor(
  count: number,
  room: { width: number; height: number },
): { columns: number; cardHeight: number } {
  const each = (length: number, parts: number) => (length - GAP * (parts - 1)) / parts;
  const most = Math.min(count, Math.floor((room.width + GAP) / (LEAST.width + GAP)));
  let best = { columns: 1, cardHeight: LEAST.height, size: -Infinity };
  for (let columns = 1; columns <= most; columns++) {
    const height = each(room.height, Math.ceil(count / columns));
    const size = Math.min(each(room.width, columns) / ASPECT, height);
    if (size <= best.size && best.size >= LEAST.height) continue;
    best = { columns, cardHeight: Math.max(LEAST.height, Math.floor(height)), size };
  }
  return { columns: best.columns, cardHeight: best.cardHeight };
}
