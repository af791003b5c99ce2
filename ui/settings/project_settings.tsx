import type { JSX } from "preact";
import type { Project } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { ProjectDefaults } from "./project_defaults.tsx";
import { state } from "../model/state.ts";
import { shortenHome } from "../model/words.ts";
import { partsIn } from "../parts/slot.tsx";
import { CommandField } from "./command_field.tsx";
import { Choice, Section, Setting } from "./controls.tsx";
import { LooserModeBar, modesBeside } from "./modes.tsx";
import { removeProject, setPermissionMode } from "./sealed_changes.ts";

export function ProjectSettings({ project }: { project: Project }): JSX.Element {
  const { repo, commands: { setup, run } } = project;
  const name = visible(project.name);
  const agents = state.value.agents.filter((agent) => agent.repo === repo);
  return (
    <Section title={name} detail={visible(shortenHome(repo, state.value.userHome))}>
      <Setting label="Permission mode">
        <Choice
          label={`Permission mode of ${name}`}
          options={modesBeside(project.permissionMode)}
          value={project.permissionMode}
          onChoose={(mode) => setPermissionMode(project, mode)}
        />
      </Setting>
      {agents.map((agent) => <LooserModeBar key={agent.id} agent={agent} />)}
      <ProjectDefaults project={project} />
      <Setting label="Setup command" hint="Runs in each new worktree, before its agent starts.">
        <CommandField key={setup} repo={repo} kind="setup" saved={setup} />
      </Setting>
      <Setting label="Run command" hint="The Run tab starts it, with the worktree's own PORT.">
        <CommandField key={run} repo={repo} kind="run" saved={run} />
      </Setting>
      {partsIn("projectSettings", project)}
      {agents.length === 0 && (
        <Setting
          label="Remove from Pond"
          hint="Its commands and all that you allowed for it go too. No file is touched."
        >
          <button
            type="button"
            class="button"
            aria-label={`Remove ${name} from Pond`}
            onClick={() => removeProject(project)}
          >
            Remove
          </button>
        </Setting>
      )}
    </Section>
  );
}
