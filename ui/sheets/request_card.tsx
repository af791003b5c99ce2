import type { JSX } from "preact";
import { openSheet } from "../model/sheets.ts";
import { state } from "../model/state.ts";
import { plural } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { Countdown } from "../parts/time.tsx";

/** The queue's badge. It announces a sheet without taking the keyboard. */
export function RequestCard(): JSX.Element {
  const { sheets } = state.value;
  return (
    <div aria-live="polite">
      {sheets.length > 0 && (
        <button
          type="button"
          class="request-card"
          onClick={() => openSheet(sheets[0].id)}
        >
          <span class="request-count">
            <Icon name="shield" />
            {plural(sheets.length, "request")}
            <span class="spacer" />
            <span aria-hidden="true">
              <Countdown deadline={sheets[0].deadline} />
            </span>
          </span>
          {sheets[0].title}
        </button>
      )}
    </div>
  );
}
