/** A row of the daemon's command table, and the pieces that rows share. */
import * as z from "zod";
import { HISTORY_LINES, MAX_COLS, MAX_ROWS } from "../../base/limits.ts";
import * as checked from "../../base/text/checked.ts";
import type { Asker, Named, Question } from "../sheets/sheets.ts";
import type { Access } from "./access.ts";
import type { Caller } from "./identify.ts";

/** Who makes a request. */
export interface Requester {
  caller: Caller;
  asker: Asker;
}

export interface Command<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  /** Completes "Asked to" in the feed and on a sheet. */
  wants: string;
  access: Access;
  args: Schema;
  run(args: z.output<Schema>, requester: Requester): Result;
  /** The sheet that an agent's request raises. A row with "ask" access needs it. */
  question?(asking: Named, args: z.output<Schema>): Question;
  /** The argument that names an agent, for "self" and "own" access. */
  target?: "id" | "agent";
  /** Its text becomes a prompt, in which a CLI reads any file that is named, with no tool call. */
  isPrompt?: true;
  /** Too frequent for the feed, or in it already. A refusal is still noted. */
  quiet?: true;
}

/** What a caller may call, given some rows. It is the `Remote` of a `Channel`. */
export type CallsOf<Rows extends Record<string, Command>> = {
  [Name in keyof Rows]: (args: z.input<Rows[Name]["args"]>) => ReturnType<Rows[Name]["run"]>;
};

/** Only infers the row's types. */
export function command<Schema extends z.ZodType, Result>(
  row: Command<Schema, Result>,
): Command<Schema, Result> {
  return row;
}

/** A row for the owner alone. */
export function owners<Schema extends z.ZodType, Result>(
  wants: string,
  args: Schema,
  run: Command<Schema, Result>["run"],
): Command<Schema, Result> {
  return { wants, access: { owner: "yes" }, args, run };
}

export const AGENT: Access = { agent: "yes" };
export const OWNER_OR_SHELL: Access = { owner: "yes", shell: "yes" };
export const LOOK: Access = { owner: "yes", shell: "yes", agent: "self" };
export const CONTROL: Access = { owner: "yes", shell: "own", agent: "self" };

export const id = checked.AgentId;
export const repo = checked.Path;
export const none = z.object({});
export const lines = z.int().min(1).max(HISTORY_LINES + MAX_ROWS).optional();
export const size = z.object({
  cols: z.int().min(2).max(MAX_COLS),
  rows: z.int().min(1).max(MAX_ROWS),
});
export const anAgent = z.object({ id });
export const inTerminal = z.object({ terminal: checked.Uuid });
