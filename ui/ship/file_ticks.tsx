import type { JSX } from "preact";
import type { ShipForm } from "../../lib/features/ship/api.ts";
import { oneLine, plural } from "../model/words.ts";

/** The files of a commit. One without its tick is left out. */
export function FileTicks({ form: { files, moreFiles }, leftOut, onChange }: {
  form: ShipForm;
  leftOut: ReadonlySet<string>;
  onChange(leftOut: ReadonlySet<string>): void;
}): JSX.Element | null {
  if (files.length === 0) return null;
  const total = files.length + moreFiles;
  const { size } = leftOut;
  const optional = files.filter(({ mayLeaveOut }) => mayLeaveOut).map(({ path }) => path);
  const toggle = (path: string) => {
    const next = new Set(leftOut);
    if (!next.delete(path)) next.add(path);
    onChange(next);
  };
  return (
    <div class="labelled ship-field">
      <label id="ship-files">{size ? `${total - size} of ` : ""}{plural(total, "file")}</label>
      {optional.length > 1 && (
        <button
          type="button"
          class="ship-link"
          onClick={() => onChange(new Set(size ? [] : optional))}
        >
          {size ? "Tick all" : "Tick none"}
        </button>
      )}
      <ul class="boxed-list ticks" aria-labelledby="ship-files">
        {files.map(({ path, mayLeaveOut }) => (
          <li key={path}>
            <label title={mayLeaveOut ? oneLine(path) : "A merge takes every tracked file"}>
              <input
                type="checkbox"
                checked={!leftOut.has(path)}
                disabled={!mayLeaveOut}
                onChange={() => toggle(path)}
              />
              <code class="clip">{oneLine(path)}</code>
            </label>
          </li>
        ))}
        {moreFiles > 0 && <li class="faint">and {moreFiles} more, which are all committed</li>}
      </ul>
    </div>
  );
}
