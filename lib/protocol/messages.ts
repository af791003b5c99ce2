/** Reads the lines that a caller sends. */
import * as z from "zod";
import { MAX_MESSAGE_DEPTH } from "../base/limits.ts";
import { type Hello, PROTOCOL, type Request } from "./channel.ts";
import { refusal } from "./refusals.ts";

const HelloLine = z.object({ pond: z.int().min(PROTOCOL), version: z.string().max(100) });

const RequestLine = z.object({
  id: z.int().min(0).optional(),
  command: z.string().max(100),
  args: z.unknown().default({}),
  hearsAsking: z.boolean().optional(),
});

export function parseHello(line: string): Hello {
  return parse(line, HelloLine, "bad-hello");
}

export function parseRequest(line: string): Request {
  return parse(line, RequestLine, "bad-message");
}

function parse<T>(line: string, schema: z.ZodType<T>, code: "bad-hello" | "bad-message"): T {
  if (depthOf(line) > MAX_MESSAGE_DEPTH) throw refusal("message-too-large");
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    throw refusal(code);
  }
}

function depthOf(json: string): number {
  let depth = 0;
  let deepest = 0;
  let inString = false;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") deepest = Math.max(deepest, ++depth);
    else if (character === "}" || character === "]") depth--;
  }
  return deepest;
}

/** Checks a command's arguments. The refusal names the field and never quotes a value. */
export function parseArguments<T>(schema: z.ZodType<T>, args: unknown): T {
  const result = schema.safeParse(args, {
    error: (issue) => {
      if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
      if (issue.code === "too_small") return `must be at least ${issue.minimum}`;
      if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
      return issue.input === undefined ? "is missing" : "is not of the right kind";
    },
  });
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw refusal("bad-argument", `The ${String(path[0] ?? "argument list")} ${message}.`);
}
