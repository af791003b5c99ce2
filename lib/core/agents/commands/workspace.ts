/** The owner's use of an agent's terminals and worktree. */
import { Buffer } from "node:buffer";
import * as z from "zod";
import { MAX_INPUT_BYTES } from "../../../base/limits.ts";
import * as checked from "../../../base/text/checked.ts";
import { openWith } from "../../../os/process/open.ts";
import { anAgent, id, inTerminal, owners, size } from "../../callers/command.ts";
import { refusal } from "../../refusals.ts";
import { findEditor } from "../../worktrees/editor.ts";
import type { LifecycleHost } from "../host.ts";
import { startRun, stopRun } from "../project_commands.ts";
import { spareShell } from "../shells.ts";
import { MAIN_TERMINAL } from "../views.ts";

export function workspaceCommands(
  host: Pick<LifecycleHost, "agents" | "hooks" | "loginShell" | "projects" | "settings" | "tabs">,
) {
  const { agents, loginShell, projects, settings, tabs } = host;
  return {
    /** Returns the agent's spare shell, and starts it if none runs. */
    "shell.open": owners(
      "open your spare shell",
      z.object({ id, size: size.optional() }),
      async ({ id, size }) => (await spareShell(host, agents.get(id), size)).view,
    ),
    /** `data` is base64, of at most `MAX_INPUT_BYTES`. A long paste waits for each reply. */
    "terminal.input": owners(
      "type as you",
      inTerminal.extend({ data: z.base64().max(Math.ceil(MAX_INPUT_BYTES / 3) * 4) }),
      ({ terminal, data }) => tabs.get(terminal).type(Buffer.from(data, "base64")),
    ),
    "terminal.resize": owners(
      "resize a terminal",
      inTerminal.extend(size.shape),
      ({ terminal, ...size }) => tabs.get(terminal).terminal.resize(size),
    ),
    /** Ends a shell or extra terminal and removes its tab. */
    "terminal.close": owners("close any terminal", inTerminal, ({ terminal }) => {
      const tab = tabs.get(terminal);
      if (tab.about.kind === MAIN_TERMINAL) throw refusal("main-terminal");
      return tabs.close(tab);
    }),
    /** Starts the project's run command in the agent's "run" terminal. */
    "run.start": owners(
      "start the run command",
      anAgent.extend({ size: size.optional() }),
      ({ id, size }) => startRun(host, agents.get(id), size),
    ),
    /** Ends its processes, and keeps its screen. */
    "run.stop": owners("stop the run command", anAgent, ({ id }) => stopRun(host, agents.get(id))),
    "editor.open": owners("open your editor", anAgent, async ({ id }) => {
      const { folder, login } = await projects.worktreeOf(agents.get(id));
      await settings.ready;
      const editor = findEditor(settings.editor, login);
      if (!editor || !openWith(editor, folder, login)) throw refusal("no-editor");
    }),
    /** A program's name or path. With null, Pond uses the first well-known editor that it finds. */
    "settings.editor": owners(
      "set your editor",
      z.object({ program: checked.PartialPath.min(1).nullable() }),
      async ({ program }) => {
        const chosen = program && projects.expandHome(program);
        if (chosen && !findEditor(chosen, (await loginShell.get()).env)) {
          throw refusal("no-editor");
        }
        await settings.setEditor(chosen);
      },
    ),
  };
}
