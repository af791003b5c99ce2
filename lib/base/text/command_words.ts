/** The words of shell commands, as paths that they might name from the folder that they run in. */
export function commandWords(commands: string[]): string[] {
  const words = commands.flatMap((command) => command.split(/[\s"'`;&|()<>=!,[\]]+/))
    .map((word) => word.replace(/^(\$\{?\w+\}?)?\//, ""));
  return [...new Set(words)].filter(Boolean);
}
