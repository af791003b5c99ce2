/** Lays a review out as one flat list of rows. */
import type { Preferences } from "../../lib/apps/daemon/api.ts";
import type { ChangedFile, LineComment, Remark, Versions } from "../../lib/features/review/api.ts";
import { imageType } from "./images.tsx";
import { type Hunk, type Line, locate, placeOf, sideBySide } from "./patch.ts";
import { place, type Placed, type Shifts } from "./placing.ts";

type Layout = Preferences["diffLayout"];

export type Row =
  & { key: string; path: string }
  & (
    | { kind: "file"; file: ChangedFile; folded: boolean }
    /** Stands for the lines of a file that has none to show, or none yet. */
    | { kind: "note"; file: ChangedFile; note: Note }
    | { kind: "images"; file: ChangedFile }
    /** `index` is the hunk's place in its file. */
    | { kind: "hunk"; hunk: Hunk; index: number }
    /** Stands for the unchanged lines after the last hunk. */
    | { kind: "rest"; index: number }
    /** One cell, or the old and the new side by side. */
    | { kind: "lines"; cells: (Line | null)[]; index: number }
    /** `adrift` says that its line is not just above it, or no longer reads the same. */
    | { kind: "comment" | "editor"; comment: LineComment; placed: Placed; adrift: boolean }
    | { kind: "remark"; remark: Remark; placed: Placed; adrift: boolean }
    | { kind: "gap" }
  );
export type RowOf<Kind> = Row & { kind: Kind };
export type Note = "binary" | "too-large" | "huge" | "loading" | "moved" | "empty";

export interface Patch {
  hash: string;
  hunks: Hunk[];
  versions: Versions;
  /** Whether unchanged lines may follow the last hunk. */
  goesOn: boolean;
  /** Kept, so that a row which has not changed stays the same object. */
  rows: Partial<Record<Layout, Row[]>>;
}

interface Contents {
  files: ChangedFile[];
  patches: ReadonlyMap<string, Patch>;
  layout: Layout;
  comments: readonly LineComment[];
  remarks: readonly Remark[];
  shifts: Shifts;
  isReadOnly: boolean;
  /** The one being written, which may be among `comments`. */
  editing: LineComment | null;
  isFolded(file: ChangedFile): boolean;
  /** Whether a huge file's lines were asked for. */
  isWanted(file: ChangedFile): boolean;
}

/** Keeps the files of a folder together, before those of the folders inside it. */
export function byFolder(a: { path: string }, b: { path: string }): number {
  const [one, other] = [a, b].map(({ path }) => path.replace(/[^/]*$/, "\0$&"));
  return one < other ? -1 : one > other ? 1 : 0;
}

export function buildRows(contents: Contents): Row[] {
  const { files, patches, comments, editing, remarks, shifts } = contents;
  const own = !editing || comments.includes(editing) ? comments : [...comments, editing];
  const byPath = Map.groupBy<string, LineComment | Remark>(
    [...remarks, ...own],
    ({ path }) => path,
  );
  const rowOf = (comment: LineComment | Remark, placed: Placed): Row => {
    const common = {
      path: comment.path,
      placed,
      adrift: !placed.line || Boolean(placed.isChanged),
    };
    if ("id" in comment) return { ...common, kind: "remark", key: comment.id, remark: comment };
    const kind = comment === editing ? "editor" : "comment";
    return { ...common, kind, key: `comment ${own.indexOf(comment)}`, comment };
  };

  const listed = new Set(files.map(({ path }) => path));
  const rows = [...byPath].flatMap(([path, all]) => listed.has(path) ? [] : all)
    .map((comment) => rowOf(comment, {}));
  for (const file of files) {
    const { path } = file;
    const folded = contents.isFolded(file);
    const patch = patches.get(path);
    const note = noteFor(file, patch, contents);
    const shown = folded || note ? undefined : patch;
    const byLine = Map.groupBy(
      (byPath.get(path) ?? []).map((comment) => rowOf(comment, place(shown, comment, shifts))),
      (row) => "placed" in row ? row.placed.line : undefined,
    );

    rows.push(
      { kind: "file", key: `file ${path}`, path, file, folded },
      ...byLine.get(undefined) ?? [],
    );
    if (folded) continue;
    if (note === "binary" && imageType(path) && !contents.isReadOnly) {
      rows.push({ kind: "images", key: `images ${path}`, path, file });
    } else if (note) rows.push({ kind: "note", key: `note ${path}`, path, file, note });
    for (const row of note ? [] : lineRows(file, patch!, contents.layout)) {
      rows.push(row);
      if (row.kind !== "lines" || byLine.size === 0) continue;
      for (const line of new Set(row.cells)) rows.push(...(line && byLine.get(line)) ?? []);
    }
    rows.push({ kind: "gap", key: `gap ${path}`, path });
  }
  return rows;
}

function noteFor(file: ChangedFile, patch: Patch | undefined, { isWanted }: Contents): Note | null {
  if (file.form === "binary" || file.form === "too-large") return file.form;
  if (file.added + file.removed === 0) return file.oldPath ? "moved" : "empty";
  if (!isWanted(file)) return "huge";
  return patch ? null : "loading";
}

function lineRows({ path, status }: ChangedFile, patch: Patch, chosen: Layout): Row[] {
  // A file with only one version would leave half of the view blank.
  const isWhole = status === "added" || status === "deleted";
  const layout = isWhole ? "unified" : chosen;
  const { hunks, goesOn } = patch;
  return patch.rows[layout] ??= [
    ...hunks.flatMap((hunk, index): Row[] => [
      ...isWhole
        ? []
        : [{ kind: "hunk", key: `hunk ${index} ${path}`, path, hunk, index } as const],
      ...(layout === "split" ? sideBySide(hunk.lines) : hunk.lines.map((line) => [line]))
        .map((cells, i): Row => ({
          kind: "lines",
          key: `${index}.${i} ${path}`,
          path,
          cells,
          index,
        })),
    ]),
    ...goesOn ? [{ kind: "rest", key: `rest ${path}`, path, index: hunks.length } as const] : [],
  ];
}

/** Where a row of an earlier layout is now, or what has taken its place. -1 if nothing has. */
export function successor(
  rows: readonly Row[],
  row: Row,
  patches: ReadonlyMap<string, Patch>,
): number {
  if (rows.includes(row)) return rows.indexOf(row);
  const { path } = row;
  const own = row.kind === "lines"
    ? row.cells.findLast(Boolean)
    : row.kind === "hunk" && row.hunk.lines[0];
  const line = own && locate(patches.get(path)?.hunks ?? [], placeOf(own));
  const at = rows.findIndex((other) =>
    other.kind === "lines" && other.cells.includes(line as Line)
  );
  if (at !== -1) return row.kind === "hunk" && rows[at - 1].kind === "hunk" ? at - 1 : at;
  const same = rows.findIndex(({ key }) => key === row.key);
  if (same !== -1) return same;
  const header = rows.findIndex((other) => other.kind === "file" && byFolder(other, row) >= 0);
  return row.kind === "note" && rows[header]?.path === path ? header + 1 : header;
}
