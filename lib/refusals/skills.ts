export const SKILL_REFUSALS = {} as const;
