/** A row of the command table, and the pieces that rows share. */
import * as z from "zod";
import type { Args, CommandName } from "../api.ts";
import { HISTORY_LINES, MAX_COLS, MAX_ROWS } from "../../../base/limits.ts";
import * as checked from "../../../base/text/checked.ts";
import type { Access } from "../../../core/callers/access.ts";
import type { Handler } from "../context.ts";

export interface Command<Name extends CommandName = CommandName> {
  /** Completes "Asked to" in the feed and on a sheet. */
  wants: string;
  access: Access;
  args: z.ZodType<Args<Name>>;
  run: Handler<Name>;
  /** The argument that names an agent, for "self" and "own" access. */
  target?: "id" | "agent";
  /** Too frequent for the feed, or in it already. A refusal is still noted. */
  quiet?: true;
}

export const AGENT: Access = { agent: "yes" };
export const OWNER_OR_SHELL: Access = { owner: "yes", shell: "yes" };
export const LOOK: Access = { owner: "yes", shell: "yes", agent: "self" };
export const CONTROL: Access = { owner: "yes", shell: "own", agent: "self" };

export const id = checked.AgentId;
export const repo = checked.Path;
export const none = z.object({}) as z.ZodType<Record<string, never>>;
export const lines = z.int().min(1).max(HISTORY_LINES + MAX_ROWS).optional();
export const size = z.object({
  cols: z.int().min(2).max(MAX_COLS),
  rows: z.int().min(1).max(MAX_ROWS),
});
export const start = { size: size.optional(), repoSettings: z.boolean().optional() };
export const anAgent = z.object({ id });
export const inTerminal = z.object({ terminal: checked.Uuid });

/** A row for the owner alone. */
export function owners<Name extends CommandName>(
  wants: string,
  args: Command<Name>["args"],
  run: Handler<Name>,
): Command<Name> {
  return { wants, access: { owner: "yes" }, args, run };
}

/** The rows for one part of the protocol. */
export type Rows<Part> = { [Name in keyof Part & CommandName]: Command<Name> };
