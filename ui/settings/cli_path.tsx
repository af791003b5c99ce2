import type { JSX } from "preact";
import type { CliNames } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { attempt } from "../model/toasts.ts";
import { Setting } from "./controls.tsx";
import { ProgramField } from "./program_field.tsx";

/** Where an agent CLI's program is. */
export function CliPath({ cli: { id, name, path: saved } }: { cli: CliNames }): JSX.Element {
  const save = (path: string | null) => call("settings.cliPath", { cli: id, path });

  function set(path: string | null): void {
    if (path === null) return void attempt(save(path));
    ask({
      title: `Run this program as ${name}?`,
      body: `Pond will start it, with your account, for every agent that uses ${name}.`,
      facts: [{ label: "Program", text: path, form: "line" }],
      grantLabel: "Use this program",
      onGrant: () => save(path),
    });
  }
  return (
    <Setting label={name} hint={`Leave it empty to use the ${id} that your login shell finds.`}>
      <ProgramField
        key={saved}
        label={`Path of ${name}`}
        placeholder="Found by your shell"
        saved={saved}
        onSave={set}
      />
    </Setting>
  );
}
