import { type Environment, system } from "../../os/platform/system.ts";
import { findProgram, isProgram } from "../../os/process/find_program.ts";

const WELL_KNOWN = ["cursor", "code", "zed", "zeditor", "windsurf", "codium", "subl", "idea"];

/** `chosen` is the owner's: a path, or a name to look for. */
export function findEditor(chosen: string | null, env: Environment): string | undefined {
  if (chosen?.startsWith("/")) return isProgram(chosen) ? chosen : undefined;
  if (chosen?.includes("/")) return undefined;
  const PATH = [env.PATH, ...system.editorFolders].join(":");
  return (chosen ? [chosen] : WELL_KNOWN).map((name) => findProgram(name, { PATH })).find(Boolean);
}
