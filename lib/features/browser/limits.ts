/** The browser's limits. docs/browser.md lists those that a user can meet. */

export const IDLE_MS = 15 * 60_000;
export const START_MS = 45_000;
/** A service that takes this long over one action, not counting sheets, is ended. */
export const STUCK_MS = 180_000;
export const PAGE_ANSWER_MS = 20_000;
export const LOAD_MS = 15_000;
/** How long an action waits for the requests that it set off. */
export const SETTLE_MS = 2000;
/** Of that, how long for the body of a fetch that has been answered. */
export const BODY_MS = 100;
/** How long an action waits for its element to be visible, enabled and uncovered. */
export const READY_MS = 1500;
export const POPUP_MS = 5000;
export const CONNECT_MS = 15_000;
/** How long the service takes a blocked origin to stay blocked, if no grant or navigation comes. */
export const BLOCK_MEMORY_MS = 1000;
/** The pause after each blocked local address. */
export const BLOCK_REST_MS = 30;
export const MAX_WAIT_SECONDS = 30;
export const FRAME_WAIT_MS = 5000;

export const MAX_BROWSERS = 32;
export const MAX_QUEUED_ACTIONS = 16;
export const MAX_QUEUED_INPUTS = 256;
export const MAX_TABS = 10;
export const MAX_CONNECTIONS = 256;
export const MAX_HEADER_BYTES = 256 * 1024;
export const MAX_GRANTS = 200;
export const MAX_BLOCKED = 50;
export const MAX_RESOLVED = 16;

export const MAX_ADDRESS_LENGTH = 8192;
export const MAX_ORIGIN_LENGTH = 300;
export const MAX_TEXT_LENGTH = 50_000;
export const MAX_KEYS = 50;
export const MAX_OPTIONS = 50;
export const MAX_UPLOADS = 10;
export const MAX_UPLOAD_BYTES = 100 * 1024 * 1024;

/** Of one result. Claude Code takes 25,000 tokens from a tool. */
export const MAX_PART_LENGTH = 50_000;
export const MAX_SNAPSHOT_LENGTH = 1_000_000;
export const MAX_FRAMES = 50;
/** Of frames and closed shadow roots inside one another. */
export const MAX_NESTING = 16;
export const MAX_LOG_ENTRIES = 200;
export const MAX_LOG_ENTRY_LENGTH = 2000;
/** Of a title, an address, a label or a dialog's message, where Pond shows one. */
export const MAX_SHOWN_LENGTH = 500;
/** In base64, so that a message with an image stays under 1 MiB. */
export const MAX_IMAGE_LENGTH = 900_000;
export const MAX_IMAGE_SIDE = 8000;

export const VIEWPORT = { width: 1280, height: 720 };
export const MIN_VIEWPORT_SIDE = 200;
export const MAX_VIEWPORT_SIDE = 3840;
export const MAX_FRAME_SIDE = 1600;
export const MAX_SCROLL = 1_000_000;
