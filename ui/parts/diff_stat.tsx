import type { JSX } from "preact";

const short = (count: number) =>
  count < 10_000 ? count : count.toLocaleString("en", { notation: "compact" });

export function DiffStat({ added, removed }: { added: number; removed: number }): JSX.Element {
  return (
    <span class="diff-stat">
      {added > 0 && <span class="good">+{short(added)}</span>}
      {removed > 0 && <span class="danger">−{short(removed)}</span>}
    </span>
  );
}
