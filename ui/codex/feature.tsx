import { call } from "../link/daemon.ts";
import type { Feature } from "../model/registry.ts";
import { state } from "../model/state.ts";
import { CliPath } from "../settings/cli_path.tsx";

const save = (path: string | null) => call("settings.codexPath", { path });

export const codexFeature: Feature = {
  parts: {
    programSettings: () => <CliPath id="codex" saved={state.value.codexPath} save={save} />,
  },
};
