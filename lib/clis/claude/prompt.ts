/** Claude Code reads some prompts as commands. These keep a user's text a plain prompt. */

const COMMAND = /^[\s\p{Cf}\p{DI}]*([!/#&?]|(exit|quit|:w?q!?)[\s\p{Cf}\p{DI}]*$)/iu;

function asPlain(text: string): string {
  return COMMAND.test(text) ? `Message: ${text}` : text;
}

/** Even after `--`, a lone word such as `doctor` is a subcommand, unless a newline follows. */
export function promptArgument(text: string): string {
  const plain = asPlain(text);
  return /^[\w-]+$/.test(plain) ? `${plain}\n` : plain;
}

/** The space keeps Enter from continuing a line after `\` or accepting a completion. */
export function promptToPaste(text: string): string {
  return `${asPlain(text.trimEnd())} `;
}
