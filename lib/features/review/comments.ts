import { posix } from "node:path";
import * as z from "zod";
import { InnerPath, ObjectId } from "../../base/text/checked.ts";
import { clean, cleanLine, fenced, fenceNote } from "../../base/text/outside.ts";
import { visible } from "../../base/text/visible.ts";
import { quoted } from "../../core/agents/quoted.ts";
import type { LineComment, Remark } from "./api.ts";
import { MAX_COMMENT_LENGTH, MAX_COMMENTS, MAX_QUOTE_LENGTH } from "./limits.ts";

export const Side = z.enum(["old", "new"]);

const Comment = z.object({
  path: InnerPath,
  side: Side,
  line: z.int().min(0),
  startLine: z.int().min(1).optional(),
  version: ObjectId.optional(),
  quote: z.string().max(MAX_QUOTE_LENGTH),
  text: z.string().max(MAX_COMMENT_LENGTH),
});

export const Comments: z.ZodType<LineComment[]> = z.array(Comment).max(MAX_COMMENTS);

export const StoredRemark: z.ZodType<Remark> = Comment.extend({
  path: InnerPath.or(z.literal("")),
  id: z.string(),
  author: z.string().nullable(),
  state: z.enum(["offered", "chosen", "sent", "closed"]),
});

/** With the numbers that its lines have now. */
export type Outgoing = LineComment & { author?: string | null; isChanged?: boolean };

/** Its paths start from `subfolder`, where the agent runs. */
export function commentsPrompt(comments: Outgoing[], subfolder: string | null): string {
  const placeOf = ({ path, side, line, startLine, quote, isChanged }: Outgoing) => {
    if (!path) return "The changes as a whole";
    const file = quoted(posix.relative(`/${subfolder ?? ""}`, `/${path}`));
    if (line === 0) return file;
    const lines = startLine ? `lines ${startLine} to ${line}, the last of them` : `line ${line}`;
    return `${file}, ${side === "old" ? "removed " : ""}${lines}${
      isChanged ? " (changed since the comment was written)" : ""
    }: ${quoted(quote)}`;
  };
  const items = comments.map((comment, index) => {
    const { author, text } = comment;
    const body = author === null || author === undefined
      ? visible(text.replaceAll("\r\n", "\n").trim())
      : fenced(`From ${cleanLine(author)}:`, clean(text));
    return `${index + 1}. ${placeOf(comment)}\n${body}`;
  });
  const hasOthers = comments.some(({ author }) => typeof author === "string");
  return [
    "Please address these review comments on your changes.",
    ...hasOthers ? [fenceNote("Each comment from someone other than your owner")] : [],
    ...items,
  ].join("\n\n");
}
