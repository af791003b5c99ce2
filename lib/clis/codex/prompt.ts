/** Codex runs a prompt that starts with `!` outside its sandbox, unasked, even as an argument. */
const COMMAND = /^[\s\p{Cf}\p{DI}]*[!/]/u;

/** Keeps a user's text a plain prompt. A leading space would not last through Codex's own queue. */
export function asPlain(text: string): string {
  return COMMAND.test(text) ? `Message: ${text}` : text;
}
