import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { PERMISSION_MODES } from "../../core/settings/permission_modes.ts";
import { isPersonal } from "./checkout.ts";
import { claudeNeeds, switchSession } from "./confinement.ts";
import { containedNeeds } from "./contained.ts";
import { findConversation } from "./conversation.ts";
import { forkConversation } from "./fork.ts";
import { claudeArguments, writeSessionFiles } from "./launch.ts";
import { restrictions } from "./managed.ts";
import { OFFERED } from "./offered.ts";
import { mention } from "./mention.ts";
import { promptToPaste } from "./prompt.ts";
import { isDraftOf, readDraft, readScreen } from "./screen.ts";
import { signInVariables } from "./sign_in.ts";
import { readReport } from "./status.ts";
import { STEERING } from "./steering.ts";
import { TRANSCRIPTS } from "./transcripts.ts";
import { readUsage } from "./usage.ts";

export const CLAUDE: AgentCli = {
  ...OFFERED,
  name: "Claude Code",
  shortName: "Claude",
  // The version that the tests run.
  oldestVersion: "2.1.358",
  updateCommand: "claude update",
  installFolders: [".local/bin", ".claude/local"],
  restrictionsAdvice:
    "Unset CLAUDE_CODE_SIMPLE and CLAUDE_CODE_SAFE_MODE, or ask your administrator to allow other hooks and the MCP server `pond`.",
  modes: PERMISSION_MODES,
  steering: STEERING,
  isPersonal,
  // A new Claude Code that sees these keeps no transcript.
  marks:
    /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|EFFORT|JOB_DIR|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|(CHILD|SESSION|STARTER|PERSONS|MESSAGING|BRIDGE)_\w+))$/,
  signInVariables,
  restrictions,
  findConversation,
  forkConversation,
  prepare(launch) {
    writeSessionFiles(launch);
    return claudeArguments(launch);
  },
  readReport,
  readUsage,
  readScreen,
  readDraft,
  isDraftOf,
  promptToPaste,
  mention,
  transcripts: TRANSCRIPTS,
  askArguments: () => [
    ...["--print", "--no-session-persistence", "--permission-mode", "manual"],
    ...["--tools", "", "--strict-mcp-config", "--disable-slash-commands"],
    ...["--setting-sources", "user", "--settings", '{"disableAllHooks":true}'],
  ],
  holdsPrompts: (restrictions) => !restrictions.includes("hooks"),
  confinement: { needs: claudeNeeds, change: switchSession },
  containment: { needs: containedNeeds },
};
