/** The words in which each part of the protocol lists its commands. */

export type Of<Args, Result = null> = { args: Args; result: Result };
export type None = Record<string, never>;
export type Id = { id: string };
