/** Answers of the trial that name no way out. */
export const NO_SANDBOX = "has no sandbox";
export const WEAKER = "has a weaker sandbox";
