/** The limits that a user can meet. docs/cli.md lists them. */

export const MAX_MESSAGE_BYTES = 1024 * 1024;
export const MAX_MESSAGE_DEPTH = 16;
export const MAX_INPUT_BYTES = 64 * 1024;
/** Linux passes at most 128 KiB in one argument. */
export const MAX_PROMPT_BYTES = 120_000;
export const MAX_QUEUED_PROMPTS = 50;
export const MAX_ATTACHMENTS = 20;
export const MAX_ATTACHMENT_BYTES = 20 * 1024 * 1024;
export const MAX_TITLE_LENGTH = 500;
export const MAX_PATH_LENGTH = 4096;
export const MAX_REF_LENGTH = 250;
export const MAX_PROGRESS_LENGTH = 2000;
export const HISTORY_LINES = 10_000;
export const MAX_COLS = 1000;
export const MAX_ROWS = 500;
export const MIN_FONT_SIZE = 8;
export const DEFAULT_FONT_SIZE = 13;
export const MAX_FONT_SIZE = 32;
export const MAX_PANES = 4;
export const MAX_RUNNING_AGENTS = 400;
export const PORTS_EACH = 10;
export const MAX_EXTRA_TERMINALS = 8;
export const MAX_SHEETS_EACH = 3;
export const MAX_SHEETS = 32;
export const SHEET_SECONDS = 120;
export const MAX_WAIT_SECONDS = 14 * 24 * 60 * 60;
export const FEED_ENTRIES_EACH = 1000;
export const FEED_PAGE = 200;
export const MAX_COMMAND_LENGTH = 10_000;
/** Of a commit message or a pull request's description. */
export const MAX_DESCRIPTION_LENGTH = 60_000;
