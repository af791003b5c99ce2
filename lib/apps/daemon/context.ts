import type { Browsers } from "../../features/browser/browsers.ts";
import type { ComputerHost } from "../../features/computer/host.ts";
import type { Caller } from "../../core/callers/identify.ts";
import type { Args, CommandName, Notice, Result } from "./api.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { MarkKeeper } from "../../features/ship/mark_keeper.ts";
import type { PreferenceStore } from "../../core/store/preferences.ts";
import type { ReviewNotes } from "../../features/review/notes.ts";
import type { TaskParts } from "../../features/friends/tasks/parts.ts";
import type { Reports } from "../../features/friends/tasks/reports.ts";
import type { Updates } from "../../features/updates/updates.ts";
import type { ShellRights } from "../../core/callers/shell_rights.ts";
import type { WindowSlot } from "./window_slot.ts";

/** The whole daemon, as its handlers see it. */
export interface Daemon extends TaskParts {
  preferences: PreferenceStore;
  reviewNotes: ReviewNotes;
  browsers: Browsers;
  computer: ComputerHost;
  marks: MarkKeeper;
  reports: Reports;
  shellRights: ShellRights;
  updates: Updates;
  window: WindowSlot;
  /** Why the last link that was clicked did not open. */
  linkNotice?: Notice;
  /** The ids of the notices that the owner has closed. */
  dismissed: Set<string>;
  /** Stops every agent and exits, after starting `successor`'s daemon if one is given. */
  shutDown(successor?: { root: string }): void;
}

export interface Context {
  daemon: Daemon;
  caller: Caller;
  asker: Asker;
}

export type Handler<Name extends CommandName> = (
  context: Context,
  args: Args<Name>,
) => Result<Name> extends null ? unknown : Result<Name> | Promise<Result<Name>>;
