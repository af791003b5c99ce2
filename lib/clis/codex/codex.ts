import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { askArguments } from "./ask.ts";
import { restrictions, signInVariables } from "./config.ts";
import { containedVariables } from "./containment.ts";
import { findConversation } from "./conversation.ts";
import { forkConversation } from "./fork.ts";
import { codexArguments, MODES, SUBMIT_KEY } from "./launch.ts";
import { OFFERED } from "./offered.ts";
import { ownFiles } from "./own_files.ts";
import { asPlain } from "./prompt.ts";
import { isDraftOf, readDraft, readScreen } from "./screen.ts";
import { readReport } from "./status.ts";
import { isPersonal, STEERING } from "./steering.ts";
import { TRANSCRIPTS } from "./transcripts.ts";
import { failedAtLimit, readUsage } from "./usage.ts";

export const CODEX: AgentCli = {
  ...OFFERED,
  name: "Codex",
  shortName: "Codex",
  // The version that the tests run.
  oldestVersion: "0.177.4",
  updateCommand: "codex update",
  installFolders: [".local/bin"],
  restrictionsAdvice: "Ask your administrator to allow other hooks and the MCP server `pond`.",
  modes: MODES,
  steering: STEERING,
  isPersonal,
  marks:
    /^CODEX_(CI|VERSION|THREAD_ID|SESSION_ID|PERMISSION_PROFILE|(SANDBOX|TOOL_CALL|MANAGED|MCP_PARENT|INTERNAL|APPLY_PATCH|NETWORK)\w*)$/,
  signInVariables,
  restrictions,
  findConversation,
  forkConversation,
  prepare: codexArguments,
  variables: containedVariables,
  readReport,
  failedAtLimit,
  readUsage,
  readScreen,
  readDraft,
  isDraftOf,
  // The space keeps it from completing a last word that starts with `@` or `$`.
  promptToPaste: (text) => `${asPlain(text.trimEnd())} `,
  input: { submitKey: SUBMIT_KEY.bytes, showsEarly: true, startsEmpty: true, takesImages: true },
  transcripts: TRANSCRIPTS,
  askArguments,
  holdsPrompts: () => true,
  containment: { needs: ownFiles },
};
