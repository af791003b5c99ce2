import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ChangedFile } from "../../lib/features/review/api.ts";
import { oneLine } from "../model/words.ts";
import { DiffStat } from "../parts/diff_stat.tsx";
import { Icon } from "../parts/icon.tsx";
import { isComposing } from "../parts/keystroke.ts";
import { VirtualList } from "../parts/virtual_list.tsx";
import type { DiffNavigator } from "./diff_navigator.ts";
import { onDiffKey } from "./review_actions.ts";

/** In pixels, as in review.css. */
const ROW_HEIGHT = 26;

/** A file, or the heading of a run of files in one folder. */
interface Entry {
  key: string;
  name: string;
  file?: ChangedFile;
}

export function FileList({ nav }: { nav: DiffNavigator }): JSX.Element {
  const { review } = nav;
  const list = useRef<VirtualList<Entry>>(null);
  const place = useRef({ offset: 0 });
  const entries = useMemo(() => entriesOf(review.files.value), [review.files.value]);
  const current = review.inView.value;
  const commented = new Set(
    [...review.comments.all.value, ...review.comments.remarks.value].map(({ path }) => path),
  );
  const indexOf = (key: string | null) => entries.findIndex((entry) => entry.key === key);
  useLayoutEffect(() => list.current!.reveal(entries, indexOf(current), "nearest"), [
    current,
    review.filter.value,
  ]);

  const onFilterKey = (event: KeyboardEvent) => {
    if (isComposing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") review.filter.value = "";
    nav.list.current?.focus();
  };

  const draw = ({ name, file }: Entry) =>
    !file
      ? (
        <p class="file-folder clip faint" title={name}>
          <bdi>{name}</bdi>
        </p>
      )
      : (
        <button
          type="button"
          class={file.viewed ? "file-entry faint" : "file-entry"}
          tabIndex={-1}
          title={`${oneLine(file.path)} (${file.status})`}
          aria-current={file.path === current || undefined}
          onClick={() => {
            review.fold(file, false);
            nav.showFile(file.path);
            nav.list.current?.focus();
          }}
        >
          <span class={`file-status ${file.status}`}>
            {file.viewed ? <Icon name="check" size={14} /> : file.status[0].toUpperCase()}
          </span>
          <span class="spacer clip">{name}</span>
          {commented.has(file.path) && <Icon name="message" size={12} />}
          <DiffStat added={file.added} removed={file.removed} />
        </button>
      );

  return (
    <div class="file-list">
      <input
        ref={nav.filterField}
        class="field"
        aria-label="Filter files"
        placeholder="Filter files"
        spellcheck={false}
        value={review.filter.value}
        onInput={(event) => {
          review.filter.value = event.currentTarget.value;
          review.fetch();
        }}
        onKeyDown={onFilterKey}
      />
      <VirtualList
        handle={list}
        label="Changed files"
        rows={entries}
        place={place.current}
        estimate={() => ROW_HEIGHT}
        successor={({ key }) => indexOf(key)}
        draw={draw}
        onKeyDown={(event) => onDiffKey(nav, event)}
      />
    </div>
  );
}

function entriesOf(files: ChangedFile[]): Entry[] {
  let last = "";
  return files.flatMap((file): Entry[] => {
    const cut = file.path.lastIndexOf("/") + 1;
    const folder = file.path.slice(0, cut);
    const entry = { key: file.path, name: oneLine(file.path.slice(cut)), file };
    if (folder === last) return [entry];
    last = folder;
    return [{ key: `/${file.path}`, name: oneLine(folder.slice(0, -1)) }, entry];
  });
}
