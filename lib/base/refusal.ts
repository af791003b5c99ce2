/**
 * Every way in which Pond says no or gives up is a fixed sentence with a next step, so none can
 * carry text from a terminal, a page or git. Each layer and feature lists its own in `refusals.ts`.
 */

/** A refusal as it travels, and as JSON output shows it. */
export interface Failure {
  code: string;
  /** Each kind has its own exit code. */
  kind: "failed" | "usage" | "refused" | "timeout";
  /** A sentence for the user, with a next step. */
  message: string;
}

type Sentence = Omit<Failure, "code">;

export const failed = (message: string): Sentence => ({ kind: "failed", message });
export const refused = (message: string): Sentence => ({ kind: "refused", message });
export const usage = (message: string): Sentence => ({ kind: "usage", message });
export const timeout = (message: string): Sentence => ({ kind: "timeout", message });

export class Refusal extends Error {
  readonly failure: Failure;

  /** `cause` goes before the sentence. It is in Pond's own words, such as which field is wrong. */
  constructor({ code, kind, message }: Failure, cause?: string) {
    super(cause ? `${cause} ${message}` : message);
    this.failure = { code, kind, message: this.message };
  }
}

interface Catalogue<Code extends string> {
  REFUSALS: Record<Code, Failure>;
  refusal(code: Code, cause?: string): Refusal;
  isRefusal(error: unknown, ...codes: Code[]): boolean;
}

/** The keys are the `code` in JSON output. */
export function catalogue<Code extends string>(sentences: Record<Code, Sentence>): Catalogue<Code> {
  const REFUSALS = {} as Record<Code, Failure>;
  for (const code in sentences) REFUSALS[code] = { code, ...sentences[code] };
  return {
    REFUSALS,
    refusal: (code, cause) => new Refusal(REFUSALS[code], cause),
    isRefusal: (error, ...codes) =>
      error instanceof Refusal && codes.includes(error.failure.code as Code),
  };
}
