import type { JSX } from "preact";
import { visible } from "../../lib/base/text/visible.ts";
import { Icon } from "../parts/icon.tsx";
import { dropUploads } from "../prompt/composer.ts";
import { discard, launches, reopen, UNSENT } from "./launches.ts";

const EXCERPT_LENGTH = 48;

/** Holds the prompt of each launch that failed after it had left the form. */
export function UnstartedBars(): JSX.Element {
  return (
    <div aria-live="polite">
      {launches.value.filter((launch) => launch.failure !== null).map((launch, i) => (
        <div key={i} class={launch.failure === UNSENT ? "bar" : "bar failed"}>
          <Icon name={launch.failure === UNSENT ? "pencil" : "alert"} />
          <p>
            <b>
              {excerpt(launch.draft.title || launch.draft.prompt)}{" "}
              {launch.failure === UNSENT ? "is a draft." : "did not start."}
            </b>{" "}
            {launch.failure}
          </p>
          <button
            type="button"
            class="button"
            onClick={() =>
              reopen(launch)}
          >
            Edit
          </button>
          <button
            type="button"
            class="button quiet"
            onClick={() => {
              discard(launch);
              dropUploads(launch.draft.attachments);
            }}
          >
            Discard
          </button>
        </div>
      ))}
    </div>
  );
}

function excerpt(text: string): string {
  const letters = [...text.trim()];
  if (letters.length === 0) return "An agent";
  const cut = letters.length > EXCERPT_LENGTH ? "…" : "";
  return `“${visible(letters.slice(0, EXCERPT_LENGTH).join(""))}${cut}”`;
}
