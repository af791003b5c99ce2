/** The part of the protocol about skills. */
import type { Sandbox } from "./sandbox.ts";
import type { ToolCall } from "./gate.ts";
import type { ToolAnswer } from "../../clis/claude/tool_hook.ts";
import type { Added } from "./add.ts";
import type { OutputFile } from "./output.ts";
import type { SkillInfo } from "./skill.ts";
import type { DamagedSkill } from "./store.ts";
import type { Id, None, Of } from "../../protocol/command_types.ts";

export interface ActiveSkill {
  name: string;
  /**
   * "unsandboxed": the owner agreed to go on with no kernel sandbox. "blocked": it could not be set
   * up again on a resume, so nothing runs until the owner types its name again, or ends it.
   */
  state: "sandboxed" | "unsandboxed" | "blocked" | "stopped";
}

export interface SkillCommands {
  /** `sandbox` names the back end that works here. */
  "skill.list": Of<None, { skills: (SkillInfo | DamagedSkill)[]; sandbox: string | null }>;
  /** `source` is a folder or a git address. */
  "skill.add": Of<{ source: string }, Added>;
  "skill.remove": Of<{ name: string }>;
  /** Asks through a sheet, which offers to clear the context too. */
  "skill.end": Of<Id>;
  /** What each skill has left in its workspace for this agent. */
  "skill.output": Of<Id, { name: string; files: OutputFile[]; truncated: boolean }[]>;
  "skill.copy": Of<Id & { name: string; path: string; to?: string; replace?: boolean }>;

  /** It may wait on a sheet. `context` is the text of a skill that the prompt has activated. */
  "self.prompt": Of<{ text: string }, { context: string | null }>;
  "self.tool": Of<ToolCall, ToolAnswer>;
  /** For `pond mcp`: waits until the use of a skill is another than `after`, and says what to run. */
  "self.servers.next": Of<
    { after: string | null },
    { use: string; servers: SkillInfo["servers"]; sandbox: Sandbox } | null
  >;
  "self.servers.started": Of<{ use: string; tools: string[]; failed: number }>;
}
