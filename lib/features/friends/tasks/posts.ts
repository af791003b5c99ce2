/** What members post to a group's log. None of it can reach a terminal, or steer or stop an agent. */
import * as z from "zod";
import { ObjectId, RefName, upTo } from "../../../base/text/checked.ts";
import type { Message } from "../../../protocol/wire/bodies.ts";
import { Key } from "../../../protocol/wire/json.ts";
import { MAX_MEMBERS } from "../../../protocol/wire/limits.ts";
import { clean, cleanLine } from "./clean.ts";
import {
  MAX_PROJECT_KEY_LENGTH,
  MAX_SUMMARY_LENGTH,
  MAX_TASK_BODY_LENGTH,
  MAX_TASK_PROGRESS_LENGTH,
  MAX_TASK_TITLE_LENGTH,
} from "./limits.ts";

export const TaskTitle = upTo(MAX_TASK_TITLE_LENGTH).refine(cleanLine, "is empty");
export const TaskBody = upTo(MAX_TASK_BODY_LENGTH);
export const Summary = upTo(MAX_SUMMARY_LENGTH);
export const ProjectKey = upTo(MAX_PROJECT_KEY_LENGTH).regex(/^[^\p{C}]+$/u, "is not a project");

const Pushed = z.object({ branch: RefName, commit: ObjectId });
const Members = z.array(Key).max(MAX_MEMBERS);
const about = { task: z.int().min(1) };

const TaskPost = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("task"),
    title: TaskTitle.overwrite(cleanLine),
    body: TaskBody.overwrite(clean),
    project: ProjectKey,
    byAgent: z.boolean(),
    from: Pushed.nullable(),
    barred: Members.default([]),
  }),
  /** Sets `barred` for the author's tasks that were unfinished at the position `seen`, or later. */
  z.object({ kind: z.literal("bar"), members: Members, seen: z.int().min(0) }),
  z.object({ kind: z.enum(["take", "give-back", "cancel"]), ...about }),
  z.object({
    kind: z.literal("progress"),
    ...about,
    text: upTo(MAX_TASK_PROGRESS_LENGTH).overwrite(cleanLine),
  }),
  z.object({
    kind: z.literal("finish"),
    ...about,
    summary: Summary.overwrite(clean),
    byAgent: z.boolean().default(false),
  }),
  z.object({ kind: z.literal("result"), ...about, pushed: Pushed }),
]);
export type TaskPost = z.infer<typeof TaskPost>;

export function toMessage({ kind, ...fields }: TaskPost): Message {
  return { kind, text: JSON.stringify(fields) };
}

/** Null for anything else, such as a kind that a later Pond adds. */
export function fromMessage({ kind, text }: Message): TaskPost | null {
  try {
    return TaskPost.parse({ ...JSON.parse(text), kind });
  } catch {
    return null;
  }
}
