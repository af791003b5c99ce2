import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { ScannedFile } from "../../lib/features/review/scan.ts";
import { Empty } from "../parts/empty.tsx";
import { DiffNavigator } from "./diff_navigator.ts";
import { DiffView } from "./diff_view.tsx";
import { FileList } from "./file_list.tsx";
import { Review } from "./review.ts";

/** A diff that is given whole, with no comments, marks or edits. */
export function ReadOnlyDiff({ files }: { files: ScannedFile[] }): JSX.Element {
  const nav = useMemo(() => new DiffNavigator(Review.of(files)), [files]);
  return (
    <div class="review">
      <FileList nav={nav} />
      {nav.review.rows.value.length > 0
        ? <DiffView nav={nav} />
        : <Empty text="No changed file has that in its path. Press Esc to clear the filter." />}
    </div>
  );
}
