/** A changed file over this is left out of a checkpoint, and a rewind leaves it alone. */
export const MAX_FILE_BYTES = 50 * 1024 * 1024;
/** What one checkpoint may add. */
export const MAX_CHANGED_BYTES = 1024 * 1024 * 1024;
export const MAX_LEFT_OUT = 500;
/** For each agent. The oldest go first, but never its start. */
export const MAX_TURNS = 500;
export const MAX_KEPT = 500;
