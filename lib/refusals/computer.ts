export const COMPUTER_REFUSALS = {} as const;
