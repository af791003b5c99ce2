import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ChangedFile, Side } from "../../lib/features/review/api.ts";
import { call } from "../link/daemon.ts";
import { fileSize } from "../model/words.ts";
import { useRequest } from "../parts/use_request.ts";

const TYPES: Record<string, string> = { jpg: "jpeg", ico: "x-icon" };

export function imageType(path: string): string | undefined {
  const ending = path.match(/\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i)?.[1].toLowerCase();
  return ending && `image/${TYPES[ending] ?? ending}`;
}

interface Props {
  agent: string;
  file: ChangedFile;
}

export function Images({ agent, file }: Props): JSX.Element {
  return (
    <div class="diff-images">
      {file.status !== "added" && (
        <Image
          key={`old ${file.hash}`}
          {...{ agent, file }}
          side="old"
        />
      )}
      {file.status !== "deleted" && (
        <Image key={`new ${file.hash}`} {...{ agent, file }} side="new" />
      )}
    </div>
  );
}

function Image({ agent, file: { path, hash }, side }: Props & { side: Side }): JSX.Element {
  const { value, failure } = useRequest(
    () => call("review.file", { id: agent, path, hash, side }),
    [],
  );
  const [size, setSize] = useState<string | null>("");
  const label = side === "old" ? "Before" : "After";
  const base64 = value?.base64;
  return (
    <figure class={side}>
      <figcaption>
        {label}{" "}
        <span class="faint">
          {size} {base64 && fileSize(Math.max(base64.length * 3 / 4, 1000))}
        </span>
      </figcaption>
      {base64 && size !== null
        ? (
          <img
            alt={label}
            src={`data:${imageType(path)};base64,${base64}`}
            onLoad={({ currentTarget: image }) =>
              setSize(`${image.naturalWidth} × ${image.naturalHeight},`)}
            onError={() => setSize(null)}
          />
        )
        : (
          <p class="muted">
            {failure ??
              (value ? "This version cannot be shown. Open it in your editor." : "Reading…")}
          </p>
        )}
    </figure>
  );
}
