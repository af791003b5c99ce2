/** The daemon as the page and the command line see it: types only, inferred from what it runs. */
import type { CallsOf } from "../../core/callers/command.ts";
import type { ReviewEvent } from "../../features/review/api.ts";
import type { ArgsOf, ResultOf } from "../../protocol/channel.ts";
import type { CommandTable } from "./commands.ts";
import type { CoreEvent } from "./window_feed.ts";

export type {
  AgentView as Agent,
  Status,
  TerminalKind,
  TerminalTab,
} from "../../core/agents/views.ts";
export type { Notice } from "../../core/settings/notice.ts";
export type { Choices } from "../../core/agents/views.ts";
export type { AgentMode, PermissionMode } from "../../core/settings/permission_modes.ts";
export type { ProjectCommands } from "../../core/settings/settings.ts";
export type { Sheet } from "../../core/sheets/sheets.ts";
export type { FeedEntry } from "../../core/store/feed.ts";
export type { Layout, Preferences } from "../../core/store/preferences.ts";
export type { Folder } from "../../core/worktrees/complete_folders.ts";
export type { Source } from "../../core/worktrees/sources.ts";
export type { Suggestion } from "../../core/worktrees/suggestions.ts";
export type { AgentState, CliNames, Project, State } from "./state.ts";

export type Event = CoreEvent | ReviewEvent;
export type Commands = CallsOf<CommandTable>;
export type CommandName = keyof Commands;
export type Args<Name extends CommandName> = ArgsOf<Commands[Name]>;
export type Result<Name extends CommandName> = ResultOf<Commands[Name]>;
