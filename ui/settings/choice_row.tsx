import type { JSX } from "preact";
import {
  AGENT_MODES,
  MODE_NAMES,
  nearestMode,
  type PermissionMode,
} from "../../lib/core/settings/permission_modes.ts";
import { call } from "../link/daemon.ts";
import { Combobox } from "../parts/combobox.tsx";
import { Select } from "../parts/select.tsx";
import { useRequest } from "../parts/use_request.ts";
import { Switch } from "./controls.tsx";
import { type Chosen, cliNamed } from "./chosen.ts";

interface Props {
  value: Chosen;
  onChange(value: Chosen): void;
  /** The choices that are made elsewhere, or cannot change. */
  without?: "cli" | "mode";
}

/** An agent's CLI, model, effort, mode and Contained. A daemon too old for them shows nothing. */
export function ChoiceRow({ value, onChange, without }: Props): JSX.Element | null {
  const { value: installed = [] } = useRequest(() => call("clis.installed", {}), []);
  const cli = cliNamed(value.cli);
  if (cli.modes.length === 0) return null;
  const change = (changed: Partial<Chosen>) => onChange({ ...value, ...changed });
  const clis = [...new Set([...installed.map(({ id }) => id), cli.id])];
  const modes = new Set([...AGENT_MODES.filter((mode) => cli.modes.includes(mode)), value.mode]);
  const typed = value.model ?? "";
  const models = cli.models.filter((name) => cli.models.includes(typed) || name.includes(typed));
  const why = installed.find(({ id }) => id === cli.id)?.cannotContain;
  return (
    <>
      <div class="choice-row">
        {clis.length > 1 && without !== "cli" && (
          <Select
            label="CLI"
            value={cli.id}
            options={clis.map((id) => [id, cliNamed(id).name])}
            onChoose={(id) => {
              const mode = nearestMode(value.mode, cliNamed(id).modes);
              change({ cli: id, model: null, effort: null, mode });
            }}
          />
        )}
        <Combobox
          label="Model"
          value={typed}
          placeholder="Default"
          suggestions={models.map((name) => ({ value: name, label: name, icon: "text" }))}
          onChange={(model) => change({ model: model.trim() || null })}
        />
        <Select
          label="Effort"
          value={value.effort ?? ""}
          options={[["", "Default"], ...cli.efforts.map((name) => [name, name])]}
          onChoose={(effort) => change({ effort: effort || null })}
        />
        {without !== "mode" && (
          <Select
            label="Mode"
            value={value.mode}
            options={[...modes].map((mode) => [mode, MODE_NAMES[mode]])}
            onChoose={(mode) => change({ mode: mode as PermissionMode })}
          />
        )}
        <label class="labelled choice-contained">
          <span aria-hidden="true">Contained</span>
          <Switch
            label="Contained"
            on={value.contained}
            onToggle={() => change({ contained: !value.contained })}
          />
        </label>
      </div>
      {why && value.contained && <p class="failure" role="alert">{why}</p>}
    </>
  );
}
