import * as z from "zod";
import { HISTORY_LINES, MAX_EXTRA_TERMINALS, MAX_PROGRESS_LENGTH } from "../../base/limits.ts";
import type { SelfCalls } from "../../core/agents/commands/self.ts";
import { toolsFor } from "../../core/callers/tool.ts";

const tool = toolsFor<SelfCalls>();
const terminal = z.string().describe("The id that open_terminal returned");

/** None of these pushes, grants or sets what runs. */
export const AGENT_TOOLS = {
  post_progress: tool({
    description:
      "Tell your owner in a sentence or two what you have done or are about to do. It appears in Pond's feed and beside your name. If you work on a friend's task, everyone in that group may read it too, so put no secret in it.",
    input: { text: z.string().describe(`At most ${MAX_PROGRESS_LENGTH} characters`) },
    readOnly: false,
    call: (client, args) =>
      client.call("self.progress", args).then(({ notes }) =>
        notes.length ? ["Your owner has it.", ...notes].join(" ") : "Posted."
      ),
  }),
  open_terminal: tool({
    description:
      `Open a shell in your worktree that your owner sees as a tab, for a dev server or a watcher. It runs with your owner's account and environment. You may have ${MAX_EXTRA_TERMINALS}. They close when you stop.`,
    input: { title: z.string().optional().describe("The tab's label") },
    readOnly: false,
    call: (client, args) => client.call("self.terminal.open", args).then(JSON.stringify),
  }),
  list_terminals: tool({
    description: "List the terminals that you have opened.",
    input: {},
    readOnly: true,
    call: (client) => client.call("self.terminal.list", {}).then(JSON.stringify),
  }),
  read_terminal: tool({
    description: "Read one of your terminals as plain text: its screen, or its last lines.",
    input: {
      terminal,
      lines: z.number().optional().describe(`How many lines from the end, up to ${HISTORY_LINES}`),
    },
    readOnly: true,
    call: (client, args) => client.call("self.terminal.read", args).then(({ text }) => text),
  }),
  write_terminal: tool({
    description:
      "Run a command at the prompt of one of your terminals, without waiting for it. It can do all that your owner's account can: the permission rules for your own shell tool do not see it. Refused while a program runs there or your owner is typing. To end a program, close its terminal.",
    input: { terminal, text: z.string().describe("The command, with no control characters") },
    readOnly: false,
    call: (client, args) => client.call("self.terminal.write", args).then(() => "Sent."),
  }),
  close_terminal: tool({
    description: "Close one of your terminals, and end everything that runs in it.",
    input: { terminal },
    readOnly: false,
    call: (client, args) => client.call("self.terminal.close", args).then(() => "Closed."),
  }),
};
