/** What a first bug report needs beside the checks. Outside text gets in only by a narrow pattern. */
import { smallText } from "../../base/files.ts";
import { table } from "../../base/text/table.ts";
import { computerFiles } from "../../features/computer/files.ts";
import type { Home } from "../../os/home.ts";
import { BUILD_ID } from "../../os/install/layout.ts";
import { systemRelease } from "../../os/platform/release.ts";
import type { Environment } from "../../os/platform/system.ts";
import type { DaemonStatus } from "../../protocol/daemon_status.ts";
import { recentFaults } from "./recent_faults.ts";

interface Place {
  /** Null if it cannot be used. */
  home: Home | null;
  root: string;
  env: Environment;
  status?: DaemonStatus;
}

const DESKTOPS = /\b(budgie|cinnamon|cosmic|gnome|hyprland|i3|kde|lxqt|mate|niri|sway|xfce)\b/i;
const SHELLS = /(?<=\/)(bash|csh|dash|elvish|fish|ksh|nu|pwsh|sh|tcsh|xonsh|zsh)$/;

export function bugReport({ home, root, env, status }: Place): { json: object; text: string } {
  const build = smallText(`${root}/${BUILD_ID}`)?.match(/^[0-9a-f]{12}/)?.[0] ?? "unknown";
  const display = env.WAYLAND_DISPLAY ? "Wayland" : env.DISPLAY ? "X11" : "";
  const desktop = env.XDG_CURRENT_DESKTOP?.match(DESKTOPS)?.[0];
  const facts = {
    build: `${build}, ${Deno.build.standalone ? "compiled" : "bundled"}, Deno ${Deno.version.deno}`,
    release: systemRelease(),
    machine: `${navigator.hardwareConcurrency} cores`,
    session: [display, desktop, env.SSH_CONNECTION && "over SSH"].filter(Boolean).join(", ") ||
      "neither X11, Wayland nor SSH",
    shell: env.SHELL?.match(SHELLS)?.[0] ?? "another",
    daemon: status
      ? `${status.agents} running, window ${status.window ? "open" : "closed"}`
      : "no answer",
  };
  const faults = home ? [home.log, computerFiles(home).log].flatMap(recentFaults) : [];
  const logs = faults.length > 0 ? ["Latest faults:", ...faults] : ["The logs hold no fault."];
  return {
    json: { ...facts, faults },
    text: `${table(Object.entries(facts))}\n\n${logs.join("\n")}`,
  };
}
