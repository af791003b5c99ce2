/** The checked type of each string that comes from outside. No message quotes its input. */
import * as z from "zod";
import {
  MAX_COMMAND_LENGTH,
  MAX_DESCRIPTION_LENGTH,
  MAX_PATH_LENGTH,
  MAX_PROGRESS_LENGTH,
  MAX_PROMPT_BYTES,
  MAX_REF_LENGTH,
  MAX_TITLE_LENGTH,
} from "../limits.ts";

const CONTROL = /\p{Cc}/u;
const CONTROL_BUT_LAYOUT = /[^\P{Cc}\n\t]/u;
const DIRECTION = /[\u202a-\u202e\u2066-\u2069]/;

/** Checks only the length, for text that is cleaned or checked in full where it is used. */
export function upTo(max: number): z.ZodString {
  return z.string("must be text").max(max, `is longer than ${max} characters`);
}

function bounded(max: number): z.ZodString {
  return z.string("must be text")
    .max(max, { error: `is longer than ${max} characters`, abort: true })
    .refine((text) => text.isWellFormed(), "is not valid Unicode");
}

/** An agent's id or the start of one. */
export const AgentId = z.string("must be text").trim().toLowerCase()
  .regex(/^[a-z0-9][a-z0-9-]{0,63}$/, "must be an agent's id, or the start of one");

export const Uuid = z.uuid("is not an id that Pond gave out");

export const Title = bounded(MAX_TITLE_LENGTH)
  .overwrite((text) => text.replace(/\s+/g, " ").trim())
  .min(1, "is empty")
  .refine((text) => !CONTROL.test(text) && !DIRECTION.test(text), "holds a control character");

/** A branch, tag or commit by name: what git-check-ref-format allows, less a leading - or +. */
export const RefName = bounded(MAX_REF_LENGTH).refine(
  (name) =>
    name !== "@" && !/^[-+]|[\p{Cc}\p{Cf} ~^:?*[\\]|\.\.|@\{|\.$/u.test(name) &&
    name.split("/").every((part) => part && !part.startsWith(".") && !part.endsWith(".lock")),
  "is not a valid name for a branch, tag or commit",
);

/** A ref, or an ancestor of one such as `main~2`. */
export const Revision = bounded(MAX_REF_LENGTH).refine(
  (text) => RefName.safeParse(text.replace(/([~^]\d{0,6}){1,8}$/, "")).success,
  "is not a valid name for a branch, tag or commit",
);

/** A path as the owner is typing it. */
export const PartialPath = bounded(MAX_PATH_LENGTH)
  .refine((path) => !CONTROL.test(path), "holds a control character");

/** Absolute, or from the user's home as `~/`. */
export const Path = PartialPath
  .regex(/^(\/|~\/|~$)/, "must start with / or ~/")
  .refine((path) => !path.split("/").includes(".."), "must not hold ..")
  .refine((path) => !path.toLowerCase().split("/").includes(".git"), "must not be under .git");

/** A file inside a worktree. Unlike a typed path, a file's name may hold a control character. */
export const InnerPath = bounded(MAX_PATH_LENGTH).refine(
  (path) =>
    !path.includes("\0") &&
    path.toLowerCase().split("/").every((name) => !["", ".", "..", ".git"].includes(name)),
  "is not a path inside the worktree",
);

/** One folder name that Pond made from outside text. */
export const Slug = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/);

/** The name of a CLI, a model or an effort. It becomes an argument, so it cannot pass for an option. */
export const Choice = z.string("must be text").trim().regex(
  /^[A-Za-z0-9][\w.:/@[\]-]{0,255}$/,
  "must be one word of up to 256 letters, digits and the signs . : / @ [ ] _ -",
);

export const WebUrl = bounded(8192).refine(
  (text) => /^https?:\/\/[^\p{Cc}\s]+$/iu.test(text) && URL.canParse(text),
  "must be an http or https address",
);

/** Lines of text as an editor saves them, without the BOM and with plain newlines. */
function lines(max: number): z.ZodString {
  return bounded(max).overwrite((text) => text.replace(/^\ufeff/, "").replace(/\r\n/g, "\n"));
}

/** A first prompt. It travels as an argument, so it may hold anything but NUL. */
export const Prompt = lines(MAX_PROMPT_BYTES)
  .refine((text) => !text.includes("\0"), "holds a NUL byte (if it is a file, save it as UTF-8)")
  .refine(
    (text) => new TextEncoder().encode(text).length <= MAX_PROMPT_BYTES,
    `is longer than ${MAX_PROMPT_BYTES} bytes`,
  );

/** Text for a guarded write. With no control character, it cannot end a bracketed paste. */
export const TypedText = Prompt
  .refine((text) => /[^\s\p{Cf}\p{DI}]/u.test(text), "is empty")
  .refine((text) => !CONTROL_BUT_LAYOUT.test(text), "holds a control character");

export const Command = lines(MAX_COMMAND_LENGTH).trim().min(1, "is empty")
  .refine(
    (text) => !CONTROL_BUT_LAYOUT.test(text) && !DIRECTION.test(text),
    "holds a control character",
  );

/** A commit message or a pull request's description. */
export const Description = lines(MAX_DESCRIPTION_LENGTH).trim()
  .refine((text) => !CONTROL_BUT_LAYOUT.test(text), "holds a control character");

export const ObjectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

export const Progress = lines(MAX_PROGRESS_LENGTH).trim().min(1, "is empty");
