import * as z from "zod";
import type { Client } from "../../protocol/client.ts";
import { HISTORY_LINES, MAX_EXTRA_TERMINALS, MAX_PROGRESS_LENGTH } from "../../base/limits.ts";
import { isRefusal } from "../../core/refusals.ts";
import { CARD_SECONDS, MAX_SUMMARY_LENGTH } from "../../features/friends/tasks/limits.ts";

interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  readOnly: boolean;
  call(client: Client, args: z.infer<z.ZodObject<Shape>>): Promise<string>;
}

function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition as Tool;
}

const terminal = z.string().describe("The id that open_terminal returned");

/** None of these pushes, grants or sets what runs. */
export const TOOLS: Record<string, Tool> = {
  post_progress: tool({
    description:
      "Tell your owner in a sentence or two what you have done or are about to do. It appears in Pond's feed and beside your name.",
    input: { text: z.string().describe(`At most ${MAX_PROGRESS_LENGTH} characters`) },
    readOnly: false,
    call: (client, args) => client.call("self.progress", args).then(() => "Posted."),
  }),
  open_terminal: tool({
    description:
      `Open a shell in your worktree that your owner sees as a tab, for a dev server or a watcher. You may have ${MAX_EXTRA_TERMINALS}. They close when you stop.`,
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
      "Run a command at the prompt of one of your terminals, without waiting for it. Refused while a program runs there or your owner is typing. To end a program, close its terminal.",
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
  preview_pull_request: tool({
    description:
      "See the title, branch, base and commits that a pull request from your branch would have. It pushes nothing.",
    input: {},
    readOnly: true,
    call: (client) => client.call("agent.pr", {}).then(JSON.stringify),
  }),
  post_task: tool({
    description:
      `Offer a task in this project to one of your owner's groups of friends. Your owner has ${CARD_SECONDS} seconds to post or discard it.`,
    input: {
      title: z.string(),
      body: z.string().describe("All that someone else's agent needs to know"),
      group: z.string().optional().describe("Its name, if several groups have this project"),
    },
    readOnly: false,
    call: (client, args) =>
      client.call("self.task.post", args).then(() => "Posted.", (error) => {
        if (!isRefusal(error, "no-answer", "denied")) throw error;
        return `Not posted: ${isRefusal(error, "denied") ? "your owner said no" : "no answer"}.`;
      }),
  }),
  finish_task: tool({
    description: "If you were started on a friend's task, say that it is done. It pushes nothing.",
    input: {
      summary: z.string().describe(`What you did, in at most ${MAX_SUMMARY_LENGTH} characters`),
    },
    readOnly: false,
    call: (client, args) =>
      client.call("self.task.finish", args).then(({ shared }) =>
        shared ? "The group has been told." : "Your owner has been told."
      ),
  }),
};
