/** The gate with its facts gathered, and its verdict in the form that Claude Code's hook takes. */
import { basename } from "node:path";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { Refusal, type RefusalCode } from "../../core/refusals.ts";
import { MAX_OUTPUT_FILE_BYTES } from "./limits.ts";
import { gate, pathField, pathOf, type ToolCall } from "./gate.ts";
import type { Sandbox } from "./sandbox.ts";
import type { ToolAnswer } from "../../clis/claude/tool_hook.ts";
import { trace } from "../../core/sandbox/trace.ts";

/** Older copies are removed. Each is read moments after it is made, or once the owner agrees. */
const MAX_COPIES = 32;

/** Needs FFI, so it runs in the daemon. */
export function checkTool(call: ToolCall, sandbox: Sandbox, skillTools: string[] = []): ToolAnswer {
  const refuse = (code: RefusalCode): ToolAnswer => ({ refusal: new Refusal(code).message });
  const path = pathOf(call);
  const verdict = gate(call, { sandbox, skillTools, traced: path === null ? null : trace(path) });
  if (verdict.is === "refuse") return refuse(verdict.code);
  if (verdict.is === "pass") return {};
  const bytes = readUnlinked(verdict.root, verdict.path, MAX_OUTPUT_FILE_BYTES);
  if (!bytes) return refuse("output-not-file");
  const copy = `${newCopyFolder(`${sandbox.folder}/copies`)}/${basename(verdict.path)}`;
  Deno.writeFileSync(copy, bytes);
  return { change: { [pathField(call.tool)!]: copy } };
}

function newCopyFolder(copies: string): string {
  Deno.mkdirSync(copies, { recursive: true });
  const numbers = [...Deno.readDirSync(copies)].map(({ name }) => Number(name)).filter(Boolean);
  const next = Math.max(0, ...numbers) + 1;
  for (const old of numbers.filter((number) => number <= next - MAX_COPIES)) {
    Deno.removeSync(`${copies}/${old}`, { recursive: true });
  }
  Deno.mkdirSync(`${copies}/${next}`);
  return `${copies}/${next}`;
}
