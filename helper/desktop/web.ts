/** A page cannot declare a terminal. This class is that of xterm.js's input, which VS Code and most others use. */
export function isTerminalClass(classes: unknown[]): boolean {
  return classes.includes("xterm-helper-textarea");
}
