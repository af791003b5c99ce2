import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { call } from "../link/daemon.ts";
import { accelerated } from "../link/host.ts";
import { setFontSize, setPreferences } from "../model/preferences.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { IconButton } from "../parts/icon_button.tsx";
import { RepositoryField } from "../parts/repository_field.tsx";
import { partsIn } from "../parts/slot.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { CliPath } from "./cli_path.tsx";
import { Choice, Section, Setting, SwitchSetting } from "./controls.tsx";
import { ProgramField } from "./program_field.tsx";
import { ProjectSettings } from "./project_settings.tsx";
import { setAssistiveGrants, setEditor } from "./sealed_changes.ts";

export function SettingsPage(): JSX.Element {
  const { preferences, projects, assistiveGrants, editor, version } = state.value;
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
          <SwitchSetting
            label="Notifications"
            hint="When an agent out of view needs you, finishes or fails, and for each request."
            on={preferences.notifications}
            onToggle={() => setPreferences({ notifications: !preferences.notifications })}
          />
          <SwitchSetting
            label="Agents' words in notifications"
            hint="What an agent asks, or its last sentence. Your desktop may keep these, or show them while locked."
            on={preferences.quotes}
            onToggle={() => setPreferences({ quotes: !preferences.quotes })}
          />
          {accelerated && (
            <SwitchSetting
              label="Draw terminals with WebGL"
              hint="Quicker under heavy output, but it can garble letters in a long session."
              on={preferences.webgl}
              onToggle={() => setPreferences({ webgl: !preferences.webgl })}
            />
          )}
        </Section>

        {partsIn("settingsTop")}

        {projects.map((project) => <ProjectSettings key={project.repo} project={project} />)}
        <Section title={projects.length > 0 ? "More projects" : "Projects"}>
          <AddProject />
        </Section>

        <Section title="Programs">
          {state.value.clis.map((cli) => <CliPath key={cli.id} cli={cli} />)}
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

        {partsIn("settingsMiddle")}

        <Section title="Accessibility">
          <SwitchSetting
            label="Assistive tools"
            hint="Lets a screen reader read terminals and press grant buttons. Keys never grant."
            on={assistiveGrants}
            onToggle={() => setAssistiveGrants(!assistiveGrants)}
          />
        </Section>

        {partsIn("settingsBottom")}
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
