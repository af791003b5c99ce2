import type { JSX } from "preact";
import type { PermissionMode, Project } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { shortenHome } from "../model/words.ts";
import { partsIn } from "../parts/slot.tsx";
import { CommandField } from "./command_field.tsx";
import { Choice, Section, Setting } from "./controls.tsx";
import { setPermissionMode } from "./sealed_changes.ts";

const MODES: Record<PermissionMode, string> = {
  "manual": "Manual",
  "plan": "Plan",
  "accept-edits": "Accept edits",
  "claude-default": "Claude's default",
};

export function ProjectSettings({ project }: { project: Project }): JSX.Element {
  const { repo, commands: { setup, run } } = project;
  const name = visible(project.name);
  return (
    <Section title={name} detail={visible(shortenHome(repo, state.value.userHome))}>
      <Setting label="Permission mode">
        <Choice
          label={`Permission mode of ${name}`}
          options={MODES}
          value={project.permissionMode}
          onChoose={(mode) => setPermissionMode(project, mode)}
        />
      </Setting>
      <Setting label="Setup command" hint="Runs in each new worktree, before its agent starts.">
        <CommandField key={setup} repo={repo} kind="setup" saved={setup} />
      </Setting>
      <Setting label="Run command" hint="The Run tab starts it, with the worktree's own PORT.">
        <CommandField key={run} repo={repo} kind="run" saved={run} />
      </Setting>
      {partsIn("projectSettings", project)}
      {!state.value.agents.some((agent) => agent.repo === repo) && (
        <Setting label="Remove from Pond" hint="It has no agents. No file is touched.">
          <button
            type="button"
            class="button"
            aria-label={`Remove ${name} from Pond`}
            onClick={() =>
              attempt(call("project.remove", { repo }))}
          >
            Remove
          </button>
        </Setting>
      )}
    </Section>
  );
}
