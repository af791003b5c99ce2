/** What lets the owner recognise a shell. It is only shown, and decides nothing. */
import { kernel } from "../../os/platform/kernel.ts";

const MAX_PROGRAMS = 4;

export interface Whereabouts {
  /** The process, then each that started the one before. */
  programs: { pid: number; path: string }[];
  terminal: string | null;
}

export function whereaboutsOf(asking: number): Whereabouts {
  const programs: Whereabouts["programs"] = [];
  for (let pid = asking; pid > 1 && programs.length < MAX_PROGRAMS;) {
    programs.push({ pid, path: kernel.programOf(pid) });
    pid = kernel.process(pid)?.parent ?? 0;
  }
  return { programs, terminal: kernel.terminalOf(asking) };
}
