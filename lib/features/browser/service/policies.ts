/** What Chrome's managed policies look like from outside. */

export const BLOCKED_BY_POLICY = "net::ERR_BLOCKED_BY_ADMINISTRATOR";

/** Pond's preferences block it, so it loads only where a policy has replaced them. */
export const CANARY_HOST = "canary.pond.invalid";
