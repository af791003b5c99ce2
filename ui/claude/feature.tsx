import { call } from "../link/daemon.ts";
import type { Feature } from "../model/registry.ts";
import { state } from "../model/state.ts";
import { CliPath } from "../settings/cli_path.tsx";

const save = (path: string | null) => call("settings.claudePath", { path });

export const claudeFeature: Feature = {
  parts: {
    programSettings: () => <CliPath id="claude" saved={state.value.claudePath} save={save} />,
  },
};
