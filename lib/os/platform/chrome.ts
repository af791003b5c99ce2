/** Where macOS and Linux differ for Chrome. Not yet run on macOS. */
import { existsSync } from "node:fs";
import { smallText } from "../../base/files.ts";

const IS_DARWIN = Deno.build.os === "darwin";
const APPS = ["Google Chrome", "Chromium"];
const PROGRAMS = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser"];
const FOLDERS = ["/usr/bin", "/usr/local/bin", "/run/current-system/sw/bin", "/snap/bin"];
const SNAP = "/snap/bin/chromium";
const MAX_SCRIPT_BYTES = 16 * 1024;
const OPENERS = ["xdg-open", "xdg-email", "xdg-mime", "xdg-settings"];

/** The user's Chrome or Chromium. Never from the PATH, to which a repository can add. */
export function findChrome(home: string): string | null {
  const places = IS_DARWIN
    ? ["", home].flatMap((root) =>
      APPS.map((app) => `${root}/Applications/${app}.app/Contents/MacOS/${app}`)
    )
    : FOLDERS.flatMap((folder) => PROGRAMS.map((program) => `${folder}/${program}`));
  const found = places.filter((path) => existsSync(path));
  return found.find((path) => !isSnap(path)) ?? (found.includes(SNAP) ? SNAP : null);
}

/** Ubuntu's chromium-browser is a script that runs the snap, or asks for it to be installed. */
export function isSnap(program: string): boolean {
  return program.endsWith(SNAP) || (smallText(program, MAX_SCRIPT_BYTES)?.includes(SNAP) ?? false);
}

/** A new folder that both Pond and this Chrome can reach. */
export function makeChromeFolder(program: string, home: string): string {
  // A snap has a /tmp of its own. For others it is best: Chrome puts a socket there, and a socket's
  // path is short.
  const dir = isSnap(program) ? `${home}/snap/chromium/common` : "/tmp";
  Deno.mkdirSync(dir, { recursive: true, mode: 0o700 });
  return Deno.makeTempDirSync({ dir, prefix: "pond-browser-" });
}

/**
 * On Linux, Chrome opens other schemes through programs on its PATH. Returns a folder in which each
 * of them fails. Null where it does not use Pond's PATH for that: on macOS, and in a snap.
 */
export function shutOpeners(program: string, folder: string): string | null {
  const fails = [...FOLDERS, "/bin"].map((one) => `${one}/false`).find((path) => existsSync(path));
  if (IS_DARWIN || isSnap(program) || !fails) return null;
  const bin = Deno.makeTempDirSync({ dir: folder, prefix: "bin-" });
  // Links, since a script would be passed over where /tmp may hold no programs.
  for (const name of OPENERS) Deno.symlinkSync(fails, `${bin}/${name}`);
  return bin;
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
