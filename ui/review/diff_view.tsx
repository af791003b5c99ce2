import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { oneLine } from "../model/words.ts";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { VirtualList } from "../parts/virtual_list.tsx";
import { DiffFind } from "./diff_find.tsx";
import type { DiffNavigator } from "./diff_navigator.ts";
import { DiffRow, estimateHeight, FileHeader, HEIGHTS } from "./diff_rows.tsx";
import { onDiffKey } from "./review_actions.ts";
import type { Review } from "./review.ts";

export function DiffView({ nav }: { nav: DiffNavigator }): JSX.Element {
  const { review, list, filterField } = nav;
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
    const now = rows[nav.successor(row)] ?? rows[0];
    review.cursor.value = { row: now, cell: now.kind === "lines" && now.cells[cell] ? cell : 0 };
  }, [rows]);
  useLayoutEffect(() => list.current!.reveal(rows, editor, "nearest"), [editing]);

  const onMove = () => {
    const { row, offset } = review.scroll;
    covered.value = !row || (row.kind === "file" && (row.folded || offset === 0)) ? null : row.path;
    const path = nav.current?.path ?? null;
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
        successor={nav.successor}
        draw={(row) => <DiffRow review={review} row={row} />}
        onMove={onMove}
        onKeyDown={(event) => onDiffKey(nav, event)}
      />
      <StuckHeader nav={nav} path={covered} />
      {nav.findRequests.value > 0 && <DiffFind nav={nav} />}
      <SpokenCursor review={review} />
    </div>
  );
}

/** The header of the file in view, once its own has scrolled away. */
function StuckHeader(
  { nav, path }: { nav: DiffNavigator; path: { value: string | null } },
): JSX.Element | null {
  const file = nav.review.files.value.find((file) => file.path === path.value);
  if (!file) return null;
  const afterClick = () => {
    if (nav.review.isFolded(file)) nav.showFile(file.path);
    nav.list.current?.focus();
  };
  return (
    <div class="diff-stuck" onClick={afterClick}>
      <FileHeader review={nav.review} file={file} />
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
    : row?.kind === "remark"
    ? `Comment by ${row.remark.author ?? "you"}: ${row.remark.text}`
    : row?.path;
  return <p class="spoken" aria-live="polite">{oneLine(words?.slice(0, 500) ?? "")}</p>;
}
