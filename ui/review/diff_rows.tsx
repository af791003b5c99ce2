/** How each kind of row of the diff looks, and how tall it is likely to be. */
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { ChangedFile } from "../../lib/features/review/api.ts";
import { copyText } from "../link/host.ts";
import { note } from "../model/toasts.ts";
import { oneLine, plural } from "../model/words.ts";
import { DiffStat } from "../parts/diff_stat.tsx";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { codeOf, MAX_SHOWN_LENGTH } from "./code.tsx";
import { CommentCard, CommentEditor } from "./comment_rows.tsx";
import { Images } from "./images.tsx";
import type { Line } from "./patch.ts";
import { RemarkCard } from "./remark_card.tsx";
import type { Review } from "./review.ts";
import type { Note, Row, RowOf } from "./rows.ts";

/** In pixels, as in diff.css. */
export const HEIGHTS = {
  file: 36,
  note: 56,
  images: 280,
  hunk: 26,
  rest: 26,
  line: 20,
  gap: 14,
  comment: 62,
  remark: 80,
  editor: 124,
};
const GUTTER = { unified: 122, split: 78 };
const CHARACTER_WIDTH = 7.2;
/** The context around a typical change. */
const CONTEXT_LINES = 6;

const SIGNS = { added: "+", removed: "−", context: "" };
const NOTES: Record<Note, string> = {
  "binary": "This is a binary file. Open the worktree in your editor to see it.",
  "too-large": "This file is over 8 MiB, too large to compare. Open it in your editor.",
  "huge": "This diff is large or generated, so it is folded.",
  "loading": "Reading this file's changes…",
  "moved": "Renamed, with no line changed.",
  "empty": "No line changed: the file is empty, or only its mode differs.",
};

export function estimateHeight(row: Row, width: number): number {
  if (row.kind === "note" && row.note === "loading") {
    return (row.file.added + row.file.removed + CONTEXT_LINES) * HEIGHTS.line;
  }
  if (row.kind !== "lines") return HEIGHTS[row.kind];
  const [left, right] = row.cells;
  const room = row.cells.length === 1 ? width - GUTTER.unified : width / 2 - GUTTER.split;
  const length = Math.max(left?.text.length ?? 0, right?.text.length ?? 0, 1);
  const wide = Math.min(length, MAX_SHOWN_LENGTH) * CHARACTER_WIDTH;
  return Math.ceil(wide / Math.max(room, CHARACTER_WIDTH)) * HEIGHTS.line;
}

interface Props<Kind = Row["kind"]> {
  review: Review;
  row: RowOf<Kind>;
}

export function DiffRow({ review, row }: Props): JSX.Element {
  const { key } = row;
  const cell = useComputed(() => {
    const cursor = review.cursor.value;
    return cursor?.row.key === key ? cursor.cell : -1;
  }).value;
  return (
    <div class={`diff-row${cell === -1 ? "" : " at-cursor"}`}>
      {contentOf({ review, row }, cell)}
    </div>
  );
}

function contentOf({ review, row }: Props, cell: number): JSX.Element {
  switch (row.kind) {
    case "file":
      return <FileHeader review={review} file={row.file} />;
    case "note":
      return <FileNote review={review} row={row} />;
    case "hunk":
      return <HunkHeader review={review} row={row} />;
    case "rest":
      return (
        <div class="diff-hunk">
          <button type="button" onClick={() => review.expand(row.path, row.index)}>
            Show more lines
          </button>
        </div>
      );
    case "images":
      return <Images agent={review.agent} file={row.file} />;
    case "remark":
      return <RemarkCard comments={review.comments} row={row} />;
    case "lines":
      return <Lines review={review} row={row} cursor={cell} />;
    case "comment":
      return <CommentCard comments={review.comments} {...row} />;
    case "editor":
      return <CommentEditor comments={review.comments} {...row} />;
    case "gap":
      return <div class="diff-gap" />;
  }
}

export function FileHeader({ review, file }: { review: Review; file: ChangedFile }): JSX.Element {
  const folded = review.isFolded(file);
  const path = oneLine(file.path);
  const name = path.lastIndexOf("/") + 1;
  const copy = () => {
    copyText(file.path);
    note("Copied the path.");
  };
  return (
    <div class="diff-file">
      <button
        type="button"
        class="diff-file-name"
        aria-expanded={!folded}
        title={path}
        onClick={() => review.fold(file, !folded)}
      >
        <Icon name={folded ? "right" : "down"} size={14} />
        {file.oldPath && <span class="clip faint">{oneLine(file.oldPath)} →&nbsp;</span>}
        <span class="clip faint">{path.slice(0, name)}</span>
        <b class="clip">{path.slice(name)}</b>
      </button>
      {file.status !== "modified" && <span class={`tag ${file.status}`}>{file.status}</span>}
      {file.mode && <span class="tag mode">{file.mode}</span>}
      <IconButton icon="copy" label="Copy the path" onClick={copy} />
      {!review.isReadOnly && file.status !== "deleted" && (
        <IconButton
          icon="external"
          label="Open in your editor"
          onClick={() => review.openEditor(file.path)}
        />
      )}
      {review.canDiscard && (
        <IconButton
          icon="trash"
          label={`Discard the changes to ${path}`}
          onClick={() => review.discard(file)}
        />
      )}
      <span class="spacer" />
      <DiffStat added={file.added} removed={file.removed} />
      {!review.isReadOnly && (
        <button
          type="button"
          class="viewed"
          role="checkbox"
          aria-checked={file.viewed}
          aria-label={`Viewed ${path}`}
          onClick={() => review.setViewed(file, !file.viewed)}
        >
          <Icon name="check" size={14} /> Viewed
        </button>
      )}
    </div>
  );
}

function HunkHeader({ review, row: { path, hunk, index } }: Props<"hunk">): JSX.Element {
  const skipped = plural(hunk.skipped, "unchanged line");
  const discard = () =>
    review.discard(review.files.value.find((file) => file.path === path)!, index);
  return (
    <div class="diff-hunk">
      {hunk.skipped > 0 && (review.isReadOnly
        ? <span>{skipped}</span>
        : (
          <button type="button" title="Show them" onClick={() => review.expand(path, index)}>
            {skipped}
          </button>
        ))}
      <code class="clip spacer">{hunk.skipped > 0 && oneLine(hunk.context)}</code>
      {review.canDiscard && <button type="button" onClick={discard}>Discard this change</button>}
    </div>
  );
}

function FileNote({ review, row }: Props<"note">): JSX.Element {
  const { file, note } = row;
  return (
    <div class="diff-note" style={{ height: `${estimateHeight(row, 0)}px` }}>
      <p class="muted">{NOTES[note]}</p>
      {note === "huge" && (
        <button
          type="button"
          class="button"
          onClick={() => review.showHuge(file)}
        >
          Show {plural(file.added + file.removed, "changed line")}
        </button>
      )}
    </div>
  );
}

function Lines({ review, row, cursor }: Props<"lines"> & { cursor: number }): JSX.Element {
  const { path, cells } = row;
  const search = review.search.value;
  const code = useMemo(() => cells.map((line) => line && codeOf(line, path, search)), [
    cells,
    search,
  ]);
  const numbers = (line: Line, cell: number) =>
    cells.length === 1 ? [line.old, line.new] : [cell === 0 ? line.old : line.new];
  const range = review.range.value;
  const isInRange = (line: Line) =>
    range?.path === path && line[range.side] >= range.from && line[range.side] <= range.to;
  // Shift reaches from the line that was chosen last, and so does a drag along the numbers.
  const onPointerDown = (event: PointerEvent, line: Line, cell: number) => {
    const before = review.cursor.value;
    const last = before?.row.kind === "lines" && before.row.path === path &&
      before.row.cells[before.cell];
    const isOnNumber = Boolean((event.target as Element).closest(".diff-gutter")) &&
      event.button === 0;
    review.anchor.value = isOnNumber ? { path, line: event.shiftKey && last || line } : null;
    review.cursor.value = { row, cell };
  };
  return (
    <div class={cells.length === 1 ? "diff-lines" : "diff-lines split"}>
      {cells.map((line, cell) =>
        !line ? <div key={cell} class="diff-line absent" /> : (
          <div
            key={cell}
            class={`diff-line ${line.kind}${cell === cursor ? " chosen" : ""}${
              isInRange(line) ? " in-range" : ""
            }`}
            onPointerDown={(event) => onPointerDown(event, line, cell)}
            onPointerEnter={({ buttons }) =>
              buttons === 1 && review.anchor.value && (review.cursor.value = { row, cell })}
            onPointerUp={() => review.anchor.value && review.comment(path, line)}
          >
            <span
              class="diff-gutter"
              title={review.isReadOnly ? undefined : "Comment on this line, or drag over several"}
            >
              {numbers(line, cell).map((number, i) => <span key={i}>{number || ""}</span>)}
              <span class="diff-sign">{SIGNS[line.kind]}</span>
            </span>
            {code[cell]}
          </div>
        )
      )}
    </div>
  );
}
