/** Other people's comments, which other features put into an agent's changes. */
import { InnerPath, ObjectId } from "../../base/text/checked.ts";
import { clean, cleanLine, cutTo } from "../../base/text/outside.ts";
import type { Git } from "../../core/git/git.ts";
import type { OutsideComment, Remark } from "./api.ts";
import { MAX_AUTHOR_LENGTH, MAX_COMMENT_LENGTH, MAX_QUOTE_LENGTH } from "./limits.ts";
import { keepVersion, readVersion } from "./versions.ts";

const ROOM_FOR_NOTE = 30;

export function textOf({ text }: OutsideComment): string {
  return cutTo(MAX_COMMENT_LENGTH - ROOM_FOR_NOTE, clean(text));
}

export async function remarkOf(git: Git, id: string, comment: OutsideComment): Promise<Remark> {
  const { side = "new" } = comment;
  const path = InnerPath.safeParse(comment.path).data ?? "";
  const number = (line?: number | null) =>
    path && Number.isSafeInteger(line) ? Math.max(0, line!) : 0;
  const [line, startLine] = [number(comment.line), number(comment.startLine)];
  const commit = ObjectId.safeParse(comment.commit).data;
  const version = line === 0
    ? null
    : commit
    ? await git.ask(["rev-parse", "--verify", "--quiet", `${commit}:${path}`])
    : side === "new"
    ? await keepVersion(git, path)
    : null;
  const bytes = version ? await readVersion(git, version).catch(() => null) : null;
  const read = bytes && new TextDecoder().decode(bytes).split(/\r?\n/)[line - 1];
  return {
    id,
    author: cleanLine(comment.author).slice(0, MAX_AUTHOR_LENGTH).toWellFormed() || "Someone",
    state: "offered",
    path,
    side,
    line,
    startLine: startLine > 0 && startLine < line ? startLine : undefined,
    version: bytes ? version! : undefined,
    quote: (read ?? comment.quote ?? "").slice(0, MAX_QUOTE_LENGTH).toWellFormed(),
    text: textOf(comment),
  };
}
