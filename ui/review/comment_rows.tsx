import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import type { LineComment, Side } from "../../lib/features/review/api.ts";
import { MAX_COMMENT_LENGTH } from "../../lib/features/review/limits.ts";
import { oneLine } from "../model/words.ts";
import { Chord } from "../parts/chord.tsx";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { isComposing } from "../parts/keystroke.ts";
import type { Comments } from "./comments.ts";
import type { Placed } from "./placing.ts";

interface Props {
  comments: Comments;
  comment: LineComment;
  placed: Placed;
  adrift: boolean;
}

export function CommentCard({ comments, comment, placed, adrift }: Props): JSX.Element {
  return (
    <div class="comment">
      {adrift && <Quote {...comment} />}
      <RangeLabel placed={placed} side={comment.side} />
      <div class="comment-body">
        <Icon name="message" />
        <p>{visible(comment.text)}</p>
        <IconButton icon="pencil" label="Edit comment" onClick={() => comments.edit(comment)} />
        <IconButton icon="trash" label="Delete comment" onClick={() => comments.remove(comment)} />
      </div>
    </div>
  );
}

export function CommentEditor({ comments, comment, placed, adrift }: Props): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const { typed, wantsFocus } = comments;
  const toDiff = () => field.current!.closest<HTMLElement>(".virtual-list")!.focus();
  const finish = (how: "save" | "send" | "cancel") => {
    toDiff();
    comments[how]();
  };
  const fit = () => {
    const element = field.current!;
    element.style.height = "0";
    element.style.height = `${element.scrollHeight}px`;
  };

  useLayoutEffect(() => {
    fit();
    if (wantsFocus.value) field.current!.focus({ preventScroll: true });
    wantsFocus.value = false;
  }, [wantsFocus.value]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "Enter" && !event.shiftKey) {
      finish(event.ctrlKey || event.metaKey ? "send" : "save");
    } else if (event.key !== "Escape") return;
    // A stray Esc must not throw away what was typed.
    else if (typed.value === comment.text) finish("cancel");
    else toDiff();
    event.preventDefault();
  };

  return (
    <div class="comment editor">
      {adrift && <Quote {...comment} />}
      <RangeLabel placed={placed} side={comment.side} />
      <textarea
        ref={field}
        aria-label="Comment"
        placeholder="What should the agent change here? Shift+Enter adds a line."
        maxLength={MAX_COMMENT_LENGTH}
        value={typed.value}
        onInput={(event) => {
          comments.type(event.currentTarget.value);
          fit();
        }}
        onKeyDown={onKeyDown}
      />
      <div class="comment-buttons">
        <button type="button" class="button quiet" onClick={() => finish("cancel")}>Cancel</button>
        <button type="button" class="button" onClick={() => finish("send")}>
          Send now <Chord of="Enter" />
        </button>
        <button type="button" class="button primary" onClick={() => finish("save")}>
          Add to review <kbd aria-hidden="true">↵</kbd>
        </button>
      </div>
    </div>
  );
}

export function RangeLabel({ placed, side }: { placed: Placed; side: Side }): JSX.Element | null {
  const { line, startLine } = placed;
  if (!line || !startLine) return null;
  return <span class="comment-range faint">Lines {startLine} to {line[side]}</span>;
}

export function Quote({ path, line, quote }: LineComment): JSX.Element {
  return (
    <p class="comment-quote clip faint">
      Written on {oneLine(path)}
      {line > 0 && `:${line}`} <code>{oneLine(quote.trim())}</code>
    </p>
  );
}
