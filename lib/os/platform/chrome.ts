/** Where macOS and Linux differ for Chrome. Not yet run on macOS. */
import { existsSync } from "node:fs";

const IS_DARWIN = Deno.build.os === "darwin";
const APPS = ["Google Chrome", "Chromium"];
const PROGRAMS = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser"];
const FOLDERS = ["/usr/bin", "/usr/local/bin", "/run/current-system/sw/bin", "/snap/bin"];

/** The user's Chrome or Chromium. Never from the PATH, to which a repository can add. */
export function findChrome(home: string): string | null {
  const places = IS_DARWIN
    ? ["", home].flatMap((root) =>
      APPS.map((app) => `${root}/Applications/${app}.app/Contents/MacOS/${app}`)
    )
    : FOLDERS.flatMap((folder) => PROGRAMS.map((program) => `${folder}/${program}`));
  return places.find((path) => existsSync(path)) ?? null;
}

/** Chrome's sandbox cannot start as root on Linux. */
export function systemFlags(): string[] {
  if (IS_DARWIN) return ["--use-mock-keychain"];
  return ["--password-store=basic", ...(Deno.uid() === 0 ? ["--no-sandbox"] : [])];
}

const DARWIN_COMMANDS: Record<string, string> = {
  "Meta+a": "selectAll",
  "Control+a": "selectAll",
  "Meta+z": "undo",
  "Shift+Meta+z": "redo",
  "Meta+ArrowLeft": "moveToBeginningOfLine",
  "Meta+ArrowRight": "moveToEndOfLine",
  "Alt+ArrowLeft": "moveWordLeft",
  "Alt+ArrowRight": "moveWordRight",
  "Alt+Backspace": "deleteWordBackward",
  "Meta+Backspace": "deleteToBeginningOfLine",
};

/** On macOS the system, not the page, turns an editing shortcut into its command. */
export function editingCommands(chord: string): string[] {
  return IS_DARWIN && Object.hasOwn(DARWIN_COMMANDS, chord) ? [DARWIN_COMMANDS[chord]] : [];
}
