/** The kinds of refusal, each of which has its own exit code. */
export const failed = (message: string) => ({ kind: "failed", message } as const);
export const refused = (message: string) => ({ kind: "refused", message } as const);
export const usage = (message: string) => ({ kind: "usage", message } as const);
export const timeout = (message: string) => ({ kind: "timeout", message } as const);

/** A refusal as it travels, and as JSON output shows it. */
export interface Failure {
  code: string;
  kind: "failed" | "usage" | "refused" | "timeout";
  /** A sentence for the user, with a next step. */
  message: string;
}
