import type { JSX } from "preact";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { Setting } from "../settings/controls.tsx";
import { ProgramField } from "../settings/program_field.tsx";

function setClaudePath(path: string | null): void {
  const save = () => call("settings.claudePath", { path });
  if (path === null) return void attempt(save());
  ask({
    title: "Run this program as Claude Code?",
    body: "Pond will start it, with your account, for every agent.",
    facts: [{ label: "Program", text: path, form: "line" }],
    grantLabel: "Use this program",
    onGrant: save,
  });
}

export function PathSetting(): JSX.Element {
  const { claudePath } = state.value;
  return (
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
  );
}
