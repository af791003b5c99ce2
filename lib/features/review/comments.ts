import { posix } from "node:path";
import * as z from "zod";
import { InnerPath } from "../../base/text/checked.ts";
import { visible } from "../../base/text/visible.ts";
import { quoted } from "../../core/agents/quoted.ts";
import type { LineComment } from "./api.ts";
import { MAX_COMMENT_LENGTH, MAX_COMMENTS, MAX_QUOTE_LENGTH } from "./limits.ts";

export const Comments: z.ZodType<LineComment[]> = z.array(z.object({
  path: InnerPath,
  side: z.enum(["old", "new"]),
  line: z.int().min(0),
  quote: z.string().max(MAX_QUOTE_LENGTH),
  text: z.string().max(MAX_COMMENT_LENGTH),
})).max(MAX_COMMENTS);

/** Its paths start from `subfolder`, where the agent runs. */
export function commentsPrompt(comments: LineComment[], subfolder: string | null): string {
  const items = comments.map(({ path, side, line, quote, text }, index) =>
    [
      `${index + 1}. ${quoted(posix.relative(`/${subfolder ?? ""}`, `/${path}`))}, ${
        side === "old" ? "removed line" : "line"
      } ${line}: ${quoted(quote)}`,
      visible(text.replaceAll("\r\n", "\n").trim()),
    ].join("\n")
  );
  return ["Please address these review comments on your changes.", ...items].join("\n\n");
}
