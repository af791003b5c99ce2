/** Moving through a diff and acting on it, by key or from the palette. */
import { signal } from "@preact/signals";
import type { ChangedFile } from "../../lib/ipc/protocol.ts";
import type { VirtualList } from "../parts/virtual_list.tsx";
import { placeOf } from "./patch.ts";
import type { Review } from "./review.ts";
import { type Row, successor } from "./rows.ts";

/** Of the Changes tab in view. */
export const shownSteering = signal<Steering | null>(null);

export class Steering {
  readonly list: { current: VirtualList<Row> | null } = { current: null };
  readonly filterField: { current: HTMLInputElement | null } = { current: null };

  constructor(readonly review: Review) {}

  successor = (row: Row): number =>
    successor(this.review.rows.peek(), row, this.review.patches.peek());

  /** The cursor's row, or the top one if the cursor has been scrolled out of view. */
  get #here(): number {
    const [first, last] = this.list.current?.view ?? [0, 0];
    const cursor = this.review.cursor.value;
    const at = cursor ? this.successor(cursor.row) : -1;
    return at >= first && at <= last ? at : first;
  }

  get #file(): ChangedFile | undefined {
    const path = this.review.rows.value[this.#here]?.path;
    return this.review.files.value.find((file) => file.path === path);
  }

  line(by: number): void {
    this.#seek(by, ({ kind }) => kind !== "gap" && kind !== "hunk", "nearest");
  }

  file(by: number): void {
    this.#seek(by, ({ kind }) => kind === "file", "top");
  }

  /** Goes round to the first after the last. */
  nextComment(): void {
    const isComment = ({ kind }: Row) => kind === "comment";
    if (!this.#seek(1, isComment, "nearest")) this.#seek(1, isComment, "nearest", -1);
  }

  side(cell: number): void {
    const cursor = this.review.cursor.value;
    if (cursor?.row.kind === "lines" && cursor.row.cells[cell]) {
      this.review.cursor.value = { ...cursor, cell };
    }
  }

  showFile(path: string): void {
    this.#seek(1, (row) => row.kind === "file" && row.path === path, "top", -1);
    this.review.inView.value = path;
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

  /** Does what the row is for: a comment on a line, an edit of a comment, a fold of a file. */
  open(): void {
    const { review } = this;
    const row = review.rows.value[this.#here];
    if (row?.kind === "lines") {
      const line = row.cells[review.cursor.value?.cell ?? 1] ?? row.cells.findLast(Boolean)!;
      review.comments.edit({ path: row.path, ...placeOf(line), text: "" });
    } else if (row?.kind === "comment" || row?.kind === "editor") review.comments.edit(row.comment);
    else if (row?.kind === "note" && row.note === "huge") review.showHuge(row.file);
    else if (row?.kind === "file") this.toggleFold();
  }

  removeComment(): void {
    const row = this.review.rows.value[this.#here];
    if (row?.kind !== "comment") return;
    this.line(-1);
    this.review.comments.remove(row.comment);
  }

  #seek(
    by: number,
    isStop: (row: Row) => boolean,
    where: "top" | "nearest",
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
