/** Says which app a process is, from what it runs and never from a title. */
import { globSync } from "node:fs";
import { basename, normalize } from "node:path";
import { kernel } from "../../../lib/os/platform/kernel.ts";
import { programs } from "../../../lib/os/platform/programs.ts";
import { userHome } from "../../../lib/os/platform/user_database.ts";
import type { App } from "../desktop.ts";

const MAX_REMEMBERED = 1000;
/** To grant one of these would be to grant every app that is written for it. */
const INTERPRETER =
  /^(python|pypy|perl|ruby|node|deno|bun|gjs|java|mono|dotnet|electron|wish|lua)(-console|js)?[\d.]*$/;
/** Their categories say nothing of the program that they start. */
const LAUNCHER = /^(env|sh|bash|flatpak|snap|gapplication|pkexec|xdg-open)$/;

const stem = (path: string) =>
  basename(path).replace(/\.(py|pl|rb|[cm]?[jt]s|jar|exe|dll|tcl|lua)$/, "");

export class Apps {
  #known = new Map<string, App>();
  #categories?: Map<string, string[]>;

  /** `classes` are the window's WM_CLASS, which can only add reasons to refuse it. */
  of(pid: number, classes: string[]): App {
    const executable = programs.executable(pid);
    const key = JSON.stringify([pid, kernel.process(pid)?.started, executable, classes]);
    if (this.#known.size > MAX_REMEMBERED) this.#known.clear();
    const app = this.#known.get(key) ?? this.#describe(pid, executable, classes);
    this.#known.set(key, app);
    return app;
  }

  #describe(pid: number, executable: string | null, classes: string[]): App {
    const [first = "", ...rest] = programs.arguments(pid);
    // Another user's process, or one that hides from debuggers as password managers do.
    if (!executable) {
      const name = stem(first) || classes[0] || "unknown";
      return { id: `unidentified:${name}`, name, identities: [], categories: [] };
    }
    const script = INTERPRETER.test(basename(executable)) && !rest.includes("-c")
      ? rest.find((word) => !word.startsWith("-") && word !== "run")
      : undefined;
    const id = script ? normalize(programs.resolve(pid, script)) : executable;
    const identities = [...new Set([...[id, executable, first].map(stem), ...classes])]
      .filter(Boolean);
    this.#categories ??= readCategories();
    const categories = identities.flatMap((name) =>
      this.#categories!.get(name.toLowerCase()) ?? []
    );
    return { id, name: stem(id), identities, categories };
  }
}

/** The categories of the installed desktop entries, by file name, program and window class. */
function readCategories(): Map<string, string[]> {
  const own = `${userHome()}/.local/share`;
  const shared = ["/usr/share", "/usr/local/share", "/var/lib/snapd/desktop"];
  const flatpak = ["/var/lib", own].map((folder) => `${folder}/flatpak/exports/share`);
  const found = new Map<string, string[]>();
  for (const cwd of [own, ...shared, ...flatpak].map((folder) => `${folder}/applications`)) {
    for (const file of globSync("*.desktop", { cwd })) {
      let entry: string;
      try {
        entry = Deno.readTextFileSync(`${cwd}/${file}`);
      } catch {
        continue;
      }
      const field = (name: string) => entry.match(new RegExp(`^${name}=(.*)`, "m"))?.[1] ?? "";
      const program = stem(field("Exec").split(" ")[0]);
      const isOwn = !LAUNCHER.test(program) && !INTERPRETER.test(program);
      const names = [basename(file, ".desktop"), field("StartupWMClass"), isOwn ? program : ""];
      for (const name of names.filter(Boolean).map((name) => name.toLowerCase())) {
        found.set(name, [...found.get(name) ?? [], ...field("Categories").split(";")]);
      }
    }
  }
  return found;
}
