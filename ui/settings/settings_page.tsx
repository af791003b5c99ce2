import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { ComputerSettings } from "../computer/computer_settings.tsx";
import { FriendsEntry } from "../friends/settings/friends_entry.tsx";
import { call } from "../link/daemon.ts";
import { setFontSize, setPreferences } from "../model/preferences.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { expandHome } from "../model/words.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { RepositoryField } from "../parts/repository_field.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { Choice, Section, Setting, Switch } from "./controls.tsx";
import { ProjectSettings } from "./project_settings.tsx";
import { setAssistiveGrants, setClaudePath, setEditor } from "./sealed_changes.ts";
import { UpdateSettings } from "./update_settings.tsx";

export function SettingsPage(): JSX.Element {
  const { preferences, projects, assistiveGrants, claudePath, editor, version } = state.value;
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

        <FriendsEntry />

        {projects.map((project) => <ProjectSettings key={project.repo} project={project} />)}
        <Section title={projects.length > 0 ? "More projects" : "Projects"}>
          <AddProject />
        </Section>

        <Section title="Programs">
          <Setting
            label="Claude Code"
            hint="Leave it empty to use the claude that your login shell finds."
          >
            <ProgramField
              key={claudePath}
              label="Path of Claude Code"
              placeholder="Found by your shell"
              saved={claudePath}
              onSave={setClaudePath}
            />
          </Setting>
          <Setting
            label="Editor"
            hint="A program's name or path. It is given the worktree's folder."
          >
            <ProgramField
              key={editor}
              label="Editor"
              placeholder="The first of cursor, code, zed…"
              saved={editor}
              onSave={setEditor}
            />
          </Setting>
        </Section>

        <ComputerSettings />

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

        <UpdateSettings />
        <p class="settings-version faint">Pond {version}</p>
      </div>
    </>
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

interface ProgramProps {
  label: string;
  placeholder: string;
  saved: string | null;
  onSave(program: string | null): void;
}

/** Give it `saved` as its `key`. */
function ProgramField({ label, placeholder, saved, onSave }: ProgramProps): JSX.Element {
  const typed = useSignal(saved ?? "");
  const program = expandHome(typed.value.trim(), state.value.userHome) || null;
  return (
    <form class="program-field" onSubmit={() => onSave(program)}>
      <input
        class="field"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={typed.value}
        onInput={(event) => typed.value = event.currentTarget.value}
      />
      <button type="submit" class="button" disabled={program === saved}>Save</button>
    </form>
  );
}
