import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { oneLine } from "../model/words.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { VirtualList } from "../parts/virtual_list.tsx";
import { DiffFind } from "./diff_find.tsx";
import { DiffRow, estimateHeight, FileHeader, HEIGHTS } from "./diff_rows.tsx";
import { onDiffKey } from "./review_actions.ts";
import type { Review } from "./review.ts";
import type { Steering } from "./steering.ts";

export function DiffView({ steer }: { steer: Steering }): JSX.Element {
  const { review, list, filterField } = steer;
  const rows = review.rows.value;
  const editing = review.comments.editing.value;
  const editor = editing ? rows.findIndex(({ kind }) => kind === "editor") : -1;
  const covered = useSignal<string | null>(null);

  usePageFocus(() => {
    if (review.comments.editing.peek()) review.comments.wantsFocus.value = true;
    else if (document.activeElement !== filterField.current) list.current?.focus();
  });
  useLayoutEffect(() => {
    // The cursor stays on its line as the rows change.
    const { row = rows[0], cell = 0 } = review.cursor.peek() ?? {};
    const now = rows[steer.successor(row)] ?? rows[0];
    review.cursor.value = { row: now, cell: now.kind === "lines" && now.cells[cell] ? cell : 0 };
  }, [rows]);
  useLayoutEffect(() => list.current!.reveal(rows, editor, "nearest"), [editing]);

  const onMove = () => {
    const { row, offset } = review.scroll;
    covered.value = !row || (row.kind === "file" && (row.folded || offset === 0)) ? null : row.path;
    const path = steer.current?.path ?? null;
    if (path === review.inView.peek()) return;
    review.inView.value = path;
    review.fetch();
  };

  // A selection stays in the column where it began.
  const onPointerDown = ({ target, currentTarget }: PointerEvent) => {
    const isOld = (target as Element).closest(".split > :first-child");
    (currentTarget as HTMLElement).dataset.selecting = isOld ? "old" : "new";
  };

  return (
    <div class="diff" onPointerDown={onPointerDown}>
      <VirtualList
        handle={list}
        label="Diff"
        rows={rows}
        pinned={rows[editor]}
        place={review.scroll}
        inset={HEIGHTS.file}
        estimate={estimateHeight}
        successor={steer.successor}
        draw={(row) => <DiffRow review={review} row={row} />}
        onMove={onMove}
        onKeyDown={(event) => onDiffKey(steer, event)}
      />
      <StuckHeader steer={steer} path={covered} />
      {steer.findRequests.value > 0 && <DiffFind steer={steer} />}
      <SpokenCursor review={review} />
    </div>
  );
}

/** The header of the file in view, once its own has scrolled away. */
function StuckHeader(
  { steer, path }: { steer: Steering; path: { value: string | null } },
): JSX.Element | null {
  const file = steer.review.files.value.find((file) => file.path === path.value);
  if (!file) return null;
  const afterClick = () => {
    if (steer.review.isFolded(file)) steer.showFile(file.path);
    steer.list.current?.focus();
  };
  return (
    <div class="diff-stuck" onClick={afterClick}>
      <FileHeader review={steer.review} file={file} />
    </div>
  );
}

function SpokenCursor({ review }: { review: Review }): JSX.Element {
  const { row, cell = 0 } = review.cursor.value ?? {};
  const line = row?.kind === "lines" && row.cells[cell];
  const words = line
    ? `${line.kind} line ${line.new || line.old}: ${line.text}`
    : row?.kind === "comment"
    ? `Comment: ${row.comment.text}`
    : row?.path;
  return <p class="spoken" aria-live="polite">{oneLine(words?.slice(0, 500) ?? "")}</p>;
}
