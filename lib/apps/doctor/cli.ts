import type { Subcommand } from "../../core/callers/subcommand.ts";

export const doctor: Subcommand = {
  usage: "[--desktop] [--report]",
  summary: "Check what Pond needs on this computer, and say how to fix it",
  details: [
    "It exits 1 if something that Pond needs fails. An optional feature only warns.",
    "It may show a window for a moment. Its output is safe to paste into a bug report.",
  ].join("\n"),
  options: {
    "--desktop": { about: "Also test computer use, after you allow that in the window" },
    "--report": {
      about: "Add what a bug report needs: the build, the system and the latest faults",
    },
  },
  operands: [0, 0],
  run: async (invocation) => (await import("./run_doctor.ts")).runDoctor(invocation),
};
