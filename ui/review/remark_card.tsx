import type { JSX } from "preact";
import { visible } from "../../lib/base/text/visible.ts";
import { oneLine } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { Quote, RangeLabel } from "./comment_rows.tsx";
import type { Comments } from "./comments.ts";
import type { RowOf } from "./rows.ts";

/** A comment that has been sent, or someone else's. */
export function RemarkCard(
  { comments, row: { remark, placed, adrift } }: { comments: Comments; row: RowOf<"remark"> },
): JSX.Element {
  const { author, state } = remark;
  const since = placed.isChanged === undefined
    ? ""
    : placed.isChanged
    ? ", changed since"
    : ", not changed since";
  const button = (label: string, run: () => unknown, kind = "quiet") => (
    <button type="button" class={`button ${kind}`} onClick={run}>{label}</button>
  );
  return (
    <div class={`comment remark ${state}`}>
      {adrift && remark.path && <Quote {...remark} />}
      <div class="remark-head">
        <Icon name={author === null ? "send" : "people"} size={14} />
        <b class="clip">{author === null ? "You" : oneLine(author)}</b>
        {author !== null && (
          <span class="outside" title="The agent gets it as a quotation, and only if you send it.">
            Outside text
          </span>
        )}
        <span class="faint clip">
          {state === "sent" ? `Sent${since}` : state === "chosen" ? "In your review" : ""}
        </span>
        <RangeLabel placed={placed} side={remark.side} />
        <span class="spacer" />
        {state === "offered" && button("Dismiss", () => comments.mark(remark, "closed"))}
        {state === "offered" && button("Add to review", () => comments.mark(remark, "chosen"), "")}
        {state === "chosen" && button("Leave out", () => comments.mark(remark, "offered"))}
        {state === "sent" && button("Send again", () => comments.repeat(remark))}
        {state === "sent" && button("Resolve", () => comments.mark(remark, "closed"))}
      </div>
      <div class="comment-body">
        <p>{visible(remark.text)}</p>
      </div>
    </div>
  );
}
