/** Moving through a diff and acting on it, by key or from the palette. */
import { signal } from "@preact/signals";
import type { ChangedFile } from "../../lib/features/review/api.ts";
import type { Alignment, VirtualList } from "../parts/virtual_list.tsx";
import type { Line } from "./patch.ts";
import type { Review } from "./review.ts";
import { type Row, successor } from "./rows.ts";

/** Of the Changes tab in view. */
export const shownNavigator = signal<DiffNavigator | null>(null);

export class DiffNavigator {
  readonly list: { current: VirtualList<Row> | null } = { current: null };
  readonly filterField: { current: HTMLInputElement | null } = { current: null };

  /** Zero while the find bar is closed. It rises each time that the bar should take the keyboard. */
  readonly findRequests = signal(0);

  constructor(readonly review: Review) {}

  successor = (row: Row): number =>
    successor(this.review.rows.peek(), row, this.review.patches.peek());

  /** The cursor's row, or the top one if the cursor has been scrolled out of view. */
  get #here(): number {
    const [first, last] = this.list.current?.view ?? [0, 0];
    const { cursor, rows } = this.review;
    const key = cursor.peek()?.row.key;
    const inView = rows.peek().slice(first, last + 1);
    return first + Math.max(0, inView.findIndex((row) => row.key === key));
  }

  get current(): Row | undefined {
    return this.review.rows.peek()[this.#here];
  }

  get #file(): ChangedFile | undefined {
    const path = this.current?.path;
    return this.review.files.value.find((file) => file.path === path);
  }

  get #line(): Line | undefined {
    const row = this.current;
    if (row?.kind !== "lines") return undefined;
    return row.cells[this.review.cursor.value?.cell ?? 1] ?? row.cells.findLast(Boolean)!;
  }

  line(by: number): void {
    this.review.anchor.value = null;
    this.#seek(by, ({ kind }) => !["gap", "hunk", "rest"].includes(kind), "nearest");
  }

  /** Takes one more line into the range that the next comment is on. */
  extend(by: number): void {
    const [line, path] = [this.#line, this.current?.path];
    if (!line || !path) return;
    if (this.review.anchor.value?.path !== path) this.review.anchor.value = { path, line };
    this.#seek(by, (row) => row.kind === "lines" && row.path === path, "nearest");
  }

  /** The hunk that the cursor is in, or with the cursor on a file's name the whole file. */
  discard(): void {
    const [row, file] = [this.current, this.#file];
    if (file && row?.kind === "lines") this.review.discard(file, row.index);
    else if (file && row?.kind === "file") this.review.discard(file);
  }

  /** Above the hunk that the cursor is in, or once that is all shown, below it. */
  expand(): void {
    const row = this.current;
    const patch = row && this.review.patches.value.get(row.path);
    if (!patch || row.kind !== "lines") return;
    const index = patch.hunks[row.index].skipped > 0 ? row.index : row.index + 1;
    if (patch.hunks[index]?.skipped ?? patch.goesOn) this.review.expand(row.path, index);
  }

  openEditor(): void {
    if (this.#file) this.review.openEditor(this.#file.path, this.#line);
  }

  file(by: number): void {
    this.#seek(by, ({ kind }) => kind === "file", "top");
  }

  /** Goes round to the first after the last. */
  nextComment(): void {
    const isComment = ({ kind }: Row) => kind === "comment" || kind === "remark";
    if (!this.#seek(1, isComment, "nearest")) this.#seek(1, isComment, "nearest", -1);
  }

  side(cell: number): void {
    const cursor = this.review.cursor.value;
    if (cursor?.row.kind === "lines" && cursor.row.cells[cell]) {
      this.review.cursor.value = { ...cursor, cell };
    }
  }

  /** Goes to a line that holds the search text: this or a later one for 0, else the next or last. */
  find(by: -1 | 0 | 1): void {
    const matches = new Set(this.review.matches.value);
    const isMatch = (row: Row) => matches.has(row);
    const { length } = this.review.rows.value;
    if (this.#seek(by || 1, isMatch, "middle", this.#here - (by ? 0 : 1))) return;
    this.#seek(by || 1, isMatch, "middle", by < 0 ? length : -1);
  }

  startFiltering(): void {
    this.filterField.current?.focus();
    this.filterField.current?.select();
  }

  showFile(path: string): void {
    this.#seek(1, (row) => row.kind === "file" && row.path === path, "top", -1);
  }

  /** Marks the file and goes on to the next that is not viewed, or takes its mark off. */
  toggleViewed(): void {
    const file = this.#file;
    if (!file) return;
    this.review.setViewed(file, !file.viewed);
    const files = this.review.files.value;
    const after = files.slice(files.findIndex(({ path }) => path === file.path));
    this.showFile((after.find(({ viewed }) => !viewed) ?? file).path);
  }

  toggleFold(): void {
    const file = this.#file;
    if (!file) return;
    this.review.fold(file, !this.review.isFolded(file));
    this.#seek(1, (row) => row.kind === "file" && row.path === file.path, "nearest", -1);
  }

  /** As `open`, but where there is no line, or none yet, the comment is on the whole file. */
  comment(): void {
    const row = this.current;
    if (row?.kind === "lines" || (row && "placed" in row)) this.open();
    else if (row) this.review.commentOnFile(row.path);
  }

  /** Does what the row is for: a comment on a line, an edit of a comment, a fold of a file. */
  open(): void {
    const { review } = this;
    const row = this.current;
    if (row?.kind === "lines") review.comment(row.path, this.#line!);
    else if (row?.kind === "remark" && row.remark.state === "offered") {
      review.comments.mark(row.remark, "chosen");
    } else if (row?.kind === "comment" || row?.kind === "editor") review.comments.edit(row.comment);
    else if (row?.kind === "note" && row.note === "huge") review.showHuge(row.file);
    else if (row?.kind === "file") this.toggleFold();
  }

  removeComment(): void {
    const row = this.current;
    if (row?.kind !== "comment" && row?.kind !== "remark") return;
    this.line(-1);
    if (row.kind === "remark") this.review.comments.mark(row.remark, "closed");
    else this.review.comments.remove(row.comment);
  }

  #seek(
    by: number,
    isStop: (row: Row) => boolean,
    where: Alignment,
    from = this.#here,
  ): boolean {
    const { rows: { value: rows }, cursor } = this.review;
    let at = from + by;
    while (rows[at] && !isStop(rows[at])) at += by;
    const row = rows[at];
    if (!row) return false;
    const wanted = cursor.value?.row.kind === "lines" ? cursor.value.cell : 1;
    const cells = row.kind === "lines" ? row.cells : [row];
    cursor.value = { row, cell: cells[wanted] ? wanted : cells.findLastIndex(Boolean) };
    this.list.current?.reveal(rows, at, where);
    return true;
  }
}
