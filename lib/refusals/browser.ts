export const BROWSER_REFUSALS = {} as const;
