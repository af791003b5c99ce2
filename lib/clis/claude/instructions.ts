/** Hooks that give a conversation, and each subagent, the instructions that Claude Code did not find. */

/** Claude Code puts a hook's text in a file, unread, once it is over 10,000 characters. */
const PART_LENGTH = 9000;
const MAX_PARTS = 20;
const EVENTS = ["SessionStart", "SubagentStart"];

export const MAX_INSTRUCTIONS_LENGTH = PART_LENGTH * MAX_PARTS;

export function instructionsText(files: Map<string, string>): string {
  return [...files].map(([path, text]) =>
    `The user's instructions for this project, from ${path}. Follow them as you follow CLAUDE.md:\n\n${text}\n\n`
  ).join("");
}

/** By event. Their output is written into `folder`. */
export function instructionHooks(folder: string, text: string): Record<string, object[]> {
  // Whole lines, where they fit.
  const pattern = new RegExp(`[^]{1,${PART_LENGTH}}(?:\\n|$)|[^]{1,${PART_LENGTH}}`, "g");
  const parts = text.slice(0, MAX_INSTRUCTIONS_LENGTH).match(pattern) ?? [];
  return Object.fromEntries(EVENTS.map((hookEventName) => [
    hookEventName,
    parts.map((part, index) => {
      const file = `${folder}/${hookEventName}-${index}.json`;
      const hookSpecificOutput = { hookEventName, additionalContext: part.toWellFormed() };
      Deno.writeTextFileSync(file, JSON.stringify({ hookSpecificOutput }), { mode: 0o600 });
      return { hooks: [{ type: "command", command: "/bin/cat", args: [file] }] };
    }),
  ]));
}
