/** What a reviewer is asked, and how its answer is read. */
import * as z from "zod";
import { fenced, fenceNote } from "../../base/text/outside.ts";

export const MAX_FINDINGS = 50;

export interface Finding {
  path: string | null;
  /** In the file as it is now. */
  line: number | null;
  text: string;
}

const Answer = z.object({
  findings: z.array(z.object({
    path: z.string().nullable().catch(null),
    line: z.coerce.number().int().min(1).nullable().catch(null),
    text: z.string(),
  })),
});

export function reviewPrompt(title: string, diff: string): string {
  return [
    "Give a second opinion on another agent's changes. You have no tools, so judge from the diff.",
    "Report what its author would want to fix: bugs, lost data, security holes, and missing cases or tests. Say what goes wrong and when. Leave out praise and matters of taste.",
    `Answer with JSON alone, with at most ${MAX_FINDINGS} findings, or with an empty list:\n{"findings": [{"path": "src/a.ts", "line": 12, "text": "..."}]}`,
    "A path has no a/ or b/ in front. A line is the number that stands before it in the diff. Either may be null.",
    fenceNote("The task's title, and then the diff,"),
    fenced(title, numbered(diff)),
  ].join("\n\n");
}

/** A model cannot count lines well, so each line of the new version gets its number. */
function numbered(diff: string): string {
  let next: number | null = null;
  return diff.split("\n").map((line) => {
    const [, start] = line.match(/^@@ -\S+ \+(\d+)/) ?? [];
    if (start || line.startsWith("diff ")) next = start ? Number(start) : null;
    return next !== null && /^[ +]/.test(line) ? `${next++} ${line}` : line;
  }).join("\n");
}

/** An answer in another form is kept whole, as one finding. */
export function findingsIn(answer: string): Finding[] {
  try {
    const json = answer.slice(answer.search(/\{\s*"findings"/), answer.lastIndexOf("}") + 1);
    return Answer.parse(JSON.parse(json)).findings.filter(({ text }) => text.trim());
  } catch {
    return [{ path: null, line: null, text: answer }];
  }
}
