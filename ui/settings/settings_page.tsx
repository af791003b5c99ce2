import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { PermissionMode, Project } from "../../lib/ipc/protocol.ts";
import { visible } from "../../lib/text/visible.ts";
import { setFontSize, setPreferences } from "../actions/actions.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { expandHome, shortenHome } from "../model/words.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { RepositoryField } from "../parts/repository_field.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { Choice, Section, Setting, Switch } from "./controls.tsx";
import { setAssistiveGrants, setClaudePath, setPermissionMode } from "./sealed_changes.ts";

const MODES: Record<PermissionMode, string> = {
  "manual": "Manual",
  "plan": "Plan",
  "accept-edits": "Accept edits",
  "claude-default": "Claude's default",
};

export function SettingsPage(): JSX.Element {
  const { preferences, projects, assistiveGrants, claudePath, version } = state.value;
  const body = useRef<HTMLDivElement>(null);
  usePageFocus(() => {
    if (!body.current?.contains(document.activeElement)) body.current?.focus();
  });

  return (
    <>
      <header class="page-header">
        <h1>Settings</h1>
      </header>
      <div class="page-body settings" ref={body} tabIndex={-1}>
        <Section title="Window">
          <Setting label="Theme">
            <Choice
              label="Theme"
              options={{ system: "System", light: "Light", dark: "Dark" }}
              value={preferences.theme}
              onChoose={(theme) => setPreferences({ theme })}
            />
          </Setting>
          <Setting label="Terminal text size">
            <div class="stepper">
              <IconButton
                icon="minus"
                label="Smaller text"
                onClick={() => setFontSize(preferences.fontSize - 1)}
              />
              <output>{preferences.fontSize}</output>
              <IconButton
                icon="plus"
                label="Larger text"
                onClick={() => setFontSize(preferences.fontSize + 1)}
              />
            </div>
          </Setting>
          <Setting
            label="Notifications"
            hint="When an agent out of view needs you, finishes or fails, and for each request."
          >
            <Switch
              label="Notifications"
              on={preferences.notifications}
              onToggle={() => setPreferences({ notifications: !preferences.notifications })}
            />
          </Setting>
        </Section>

        <Section title="Permission mode of each project">
          {projects.map((project) => <ProjectSetting key={project.repo} project={project} />)}
          <AddProject />
        </Section>

        <Section title="Claude Code">
          <ClaudePath key={claudePath} saved={claudePath} />
        </Section>

        <Section title="Accessibility">
          <Setting
            label="Assistive tools"
            hint="Lets a screen reader read terminals and press grant buttons. Keys never grant."
          >
            <Switch
              label="Assistive tools"
              on={assistiveGrants}
              onToggle={() => setAssistiveGrants(!assistiveGrants)}
            />
          </Setting>
        </Section>
        <p class="settings-version faint">Pond {version}</p>
      </div>
    </>
  );
}

function ProjectSetting({ project }: { project: Project }): JSX.Element {
  const { repo } = project;
  const name = visible(project.name);
  return (
    <Setting label={name} hint={visible(shortenHome(repo, state.value.userHome))}>
      {!state.value.agents.some((agent) => agent.repo === repo) && (
        <IconButton
          icon="close"
          label={`Remove ${name} from Pond`}
          onClick={() => attempt(call("project.remove", { repo }))}
        />
      )}
      <Choice
        label={`Permission mode of ${name}`}
        options={MODES}
        value={project.permissionMode}
        onChoose={(mode) => setPermissionMode(project, mode)}
      />
    </Setting>
  );
}

function AddProject(): JSX.Element {
  const path = useSignal("");
  const add = async (repo: string) => {
    if (repo.trim() && await attempt(call("project.add", { repo: repo.trim() }))) path.value = "";
  };
  return (
    <div class="setting add-project">
      <RepositoryField
        label="Add a project"
        value={path.value}
        onChange={(value) => path.value = value}
        onDone={add}
      />
      <button type="button" class="button" onClick={() => add(path.value)}>Add</button>
    </div>
  );
}

function ClaudePath({ saved }: { saved: string | null }): JSX.Element {
  const typed = useSignal(saved ?? "");
  const path = expandHome(typed.value.trim(), state.value.userHome) || null;
  return (
    <Setting label="Program" hint="Leave it empty to use the claude that your login shell finds.">
      <form
        class="claude-path"
        onSubmit={() =>
          setClaudePath(path)}
      >
        <input
          class="field"
          aria-label="Path of Claude Code"
          placeholder="Found by your shell"
          spellcheck={false}
          value={typed.value}
          onInput={(event) =>
            typed.value = event.currentTarget.value}
        />
        <button type="submit" class="button" disabled={path === saved}>Save</button>
      </form>
    </Setting>
  );
}
