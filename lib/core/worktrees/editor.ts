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

/** The arguments that open a file of `folder` at a line. Both paths are absolute. */
export function atLine(
  editor: string,
  { folder, file, line }: { folder: string; file: string; line: number },
): string[] {
  const name = editor.slice(editor.lastIndexOf("/") + 1).toLowerCase().replace(/\.sh$/, "");
  if (/^(cursor|code|windsurf|codium)(-insiders|-oss)?$/.test(name)) {
    return [folder, "--goto", `${file}:${line}`];
  }
  if (/^(zed|zeditor|subl|sublime_text)$/.test(name)) return [folder, `${file}:${line}`];
  if (/^(idea|webstorm|pycharm|goland|clion|rubymine|phpstorm|rider|rustrover|kate)$/.test(name)) {
    return ["--line", `${line}`, file];
  }
  return /^(emacs|emacsclient|gvim|mvim|gedit|bbedit)$/.test(name) ? [`+${line}`, file] : [file];
}
