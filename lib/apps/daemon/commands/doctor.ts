import type { DoctorCommands } from "../api.ts";
import * as doctor from "../handlers/doctor.ts";
import { none, OWNER_OR_SHELL, type Rows } from "./row.ts";

export const DOCTOR_COMMANDS: Rows<DoctorCommands> = {
  "doctor.facts": {
    wants: "check Pond's setup",
    access: OWNER_OR_SHELL,
    args: none,
    run: doctor.facts,
  },
  "doctor.desktop": {
    wants: "test computer use",
    access: OWNER_OR_SHELL,
    args: none,
    run: doctor.desktop,
  },
};
