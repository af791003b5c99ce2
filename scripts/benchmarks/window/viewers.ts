/** The two windows under measurement: Pond's, and tmux in xterm. */
import { spawn } from "node:child_process";
import type { Host } from "../terminals/host.ts";
import { SIZE } from "../terminals/loads.ts";
import { startPond } from "../terminals/pond.ts";
import { startTmux } from "../terminals/tmux.ts";
import type { Workload } from "../terminals/workload.ts";
import type { Display } from "./display.ts";

export interface Viewer extends Host {
  /** Opens the window on what it last showed. */
  show(): unknown;
  /** Whether a new window shows an overview, one step before the first terminal. */
  hasOverview: boolean;
  /** Shows the next terminal, or with -1 the one before. */
  step(direction: 1 | -1): void;
}

export async function pondViewer(workload: Workload, display: Display): Promise<Viewer> {
  const host = await startPond(workload, display.env);
  return {
    ...host,
    hasOverview: true,
    show: () => host.pond(),
    step: (direction) => display.press("Control_L", "Shift_L", direction > 0 ? "Down" : "Up"),
  };
}

export async function tmuxViewer(workload: Workload, display: Display): Promise<Viewer> {
  const host = await startTmux(workload);
  await host.tmux("bind", "-n", "F2", "next-window", ";", "bind", "-n", "F1", "previous-window");
  const look = ["-fa", "Monospace", "-fs", "10", "-geometry", `${SIZE.cols}x${SIZE.rows}+0+0`];
  const env = { ...display.env, PATH: Deno.env.get("PATH"), LANG: "C.UTF-8" };
  let opened = 0;
  return {
    ...host,
    hasOverview: false,
    open: async () =>
      void await (opened++ ? host.tmux("new-window", "-d", workload.program) : host.open()),
    show: () =>
      spawn("xterm", [...look, "-e", "tmux", "-T", "RGB", ...host.attach], {
        env,
        stdio: "ignore",
      }),
    step: (direction) => display.press(direction > 0 ? "F2" : "F1"),
  };
}
