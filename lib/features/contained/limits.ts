/** docs/contained.md lists those that a user can meet. */
export const MAX_HOSTS = 200;
export const MAX_OFFERED_HOSTS = 20;
export const MAX_STOPPED = 50;
export const MAX_FIXED = 300;
export const MAX_LOCK_FILES = 50;
export const MAX_LOCK_BYTES = 32 * 1024 * 1024;
export const MAX_SETTINGS_BYTES = 64 * 1024;
export const MAX_PUBLISHED_PORTS = 32;
export const MAX_CARRIED_CONNECTIONS = 1024;
export const START_MS = 45_000;
/** How often Pond looks for new servers inside, while something may start one and while not. */
export const BUSY_LOOK_MS = 500;
export const IDLE_LOOK_MS = 3000;
/** An idle agent's network services end once nothing has run in its sandbox for this long. */
export const REST_AFTER_MS = 15_000;
/** Inside an agent's own network, where nothing else has it. */
export const INNER_PROXY_PORT = 31_280;
