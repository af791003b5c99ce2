import type { Feature, ShownStatus } from "../model/registry.ts";
import { ComputerSettings } from "./computer_settings.tsx";
import { drivingActions } from "./driving_actions.ts";
import { DrivingControls } from "./driving_controls.tsx";
import { ScreenPreview } from "./screen_preview.tsx";

const DRIVING: ShownStatus = {
  name: "driving",
  word: "Driving",
  face: () => (
    <>
      <rect x="6.2" y="12.6" width="8.8" height="6.6" rx="3" />
      <rect x="17" y="12.6" width="8.8" height="6.6" rx="3" />
      <path d="M3.8 14.8h24.4M13.8 22.8q2.8 1.2 4.8-.6" />
      <path class="blob-glint" d="m9 16.8 1.8-1.8m9 1.8 1.8-1.8" />
    </>
  ),
};

export const computerFeature: Feature = {
  status: ({ driving }) => driving ? DRIVING : undefined,
  actions: { tools: drivingActions },
  parts: {
    headerStop: (agent) => agent.driving && <DrivingControls key={agent.id} agent={agent} />,
    cardScreen: ({ id, driving }) =>
      !!driving?.frame && <ScreenPreview id={id} frame={driving.frame} />,
    settingsMiddle: () => <ComputerSettings />,
  },
};
