import type { Browsers } from "../browser/browsers.ts";
import type { ComputerHost } from "../computer/host.ts";
import type { Caller } from "../ipc/callers.ts";
import type { Args, CommandName, Notice, Result } from "../ipc/protocol.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { MarkKeeper } from "../ship/mark_keeper.ts";
import type { PreferenceStore } from "../store/preferences.ts";
import type { ReviewNotes } from "../store/review_notes.ts";
import type { TaskParts } from "../tasks/parts.ts";
import type { Reports } from "../tasks/reports.ts";
import type { Updates } from "../updates/updates.ts";
import type { ShellRights } from "./shell_rights.ts";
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
