import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../lib/base/text/visible.ts";
import { changedWords } from "./changed_words.ts";
import type { Line } from "./patch.ts";
import { tokensOf } from "./syntax.ts";

export const MAX_SHOWN_LENGTH = 10_000;

/** A line's text, with its colours, and with what `search` finds or else its changed words marked. */
export function codeOf(line: Line, path: string, search: RegExp | null): JSX.Element {
  const found = search ? [...line.text.slice(0, MAX_SHOWN_LENGTH).matchAll(search)] : [];
  const [edges, marked] = found.length > 0
    ? [found.flatMap(({ index, 0: text }) => [index, index + text.length]), " found"]
    : [changedWords(line), " changed"];
  const pieces: ComponentChildren[] = [];
  let [at, edge] = [0, 0];
  for (const { text, tone } of tokensOf(line, path)) {
    for (let rest = text.slice(0, MAX_SHOWN_LENGTH); rest !== "";) {
      while (edges[edge] <= at) edge++;
      const piece = rest.slice(0, (edges[edge] ?? Infinity) - at);
      const classes = `${tone ? `syntax-${tone}` : ""}${edge % 2 ? marked : ""}`;
      pieces.push(classes ? <span class={classes}>{revealed(piece)}</span> : revealed(piece));
      rest = rest.slice(piece.length);
      at += piece.length;
    }
  }
  const cut = line.text.length - MAX_SHOWN_LENGTH;
  return (
    <code>
      {pieces}
      {cut > 0 && <i class="aside">{cut} more characters: open the file to read them</i>}
      {line.unterminated && <i class="aside">no line break at the end</i>}
    </code>
  );
}

function revealed(text: string): ComponentChildren {
  if (/^[\t -~]*$/.test(text)) return text;
  return visible(text).split(/(<U\+[\dA-F]{4,6}>)/).map((part, i) =>
    i % 2 ? <mark key={i} title="A character that is normally invisible">{part}</mark> : part
  );
}
