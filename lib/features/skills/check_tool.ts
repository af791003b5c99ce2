/** The gate with its facts gathered. */
import { basename } from "node:path";
import { trace } from "../../base/trace.ts";
import type { ToolUse, ToolVerdict } from "../../core/agents/agent_cli.ts";
import type { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import { readUnlinked } from "../../os/platform/read_unlinked.ts";
import { gate } from "./gate.ts";
import { MAX_OUTPUT_FILE_BYTES } from "./limits.ts";
import { refusal, type RefusalCode } from "./refusals.ts";
import type { Sandbox } from "./sandbox.ts";

/** Older copies are removed. Each is read moments after it is made, or once the owner agrees. */
const MAX_COPIES = 32;

/** Needs FFI, so it runs in the daemon. */
export function checkTool(
  use: ToolUse,
  { sandbox, tools: skillTools = [], steering }: {
    sandbox: Sandbox;
    tools?: string[];
    steering: SteeringFiles;
  },
): ToolVerdict {
  const refuse = (code: RefusalCode): ToolVerdict => ({ refusal: refusal(code).message });
  const traced = "path" in use && use.path !== null ? trace(use.path) : null;
  const verdict = gate(use, { sandbox, skillTools, traced, steering });
  if (verdict.is === "refuse") return refuse(verdict.code);
  if (verdict.is === "pass") return {};
  const bytes = readUnlinked(verdict.root, verdict.path, MAX_OUTPUT_FILE_BYTES);
  if (!bytes) return refuse("output-not-file");
  const copy = `${newCopyFolder(`${sandbox.folder}/copies`)}/${basename(verdict.path)}`;
  Deno.writeFileSync(copy, bytes);
  return { path: copy };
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
