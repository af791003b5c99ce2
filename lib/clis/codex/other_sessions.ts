/**
 * Codex's sandbox reads every file. Once a profile denies it a path, it runs no command outside that
 * sandbox, so even those that the owner approves lose the network. This hook is what is left: it
 * goes by a command's words, and so stops a look into other conversations, but not a disguised one.
 */
import type { Launch } from "../../core/agents/agent_cli.ts";
import { quote, writeScript } from "../../core/sandbox/shell.ts";
import type { Environment } from "../../os/platform/system.ts";
import { codexFolder } from "./config.ts";
import { REFUSALS } from "./refusals.ts";

/** The server of Codex's own tools that list, read and message the user's other sessions. */
export const SESSION_TOOLS = "codex_tui";

/** Codex lets a call by if its hook fails, so this needs only the shell's own commands. */
export const REFUSE = `echo ${quote(REFUSALS["codex-other-sessions"].message)} >&2; exit 2`;

const STORES = String
  .raw`sessions|archived_sessions|session_index|history|memories|logs?|[a-z_0-9]*\.sqlite|\*`;

/** For `grep -E` on a hook's JSON: a command that names one of the stores, or their whole folder. */
function pattern(login: Environment): string {
  // However a command quotes a path, its plain characters stay.
  const loosely = (path: string) => path.replace(/[^a-zA-Z0-9/_-]+/g, "[^/]+");
  const quotes = String.raw`[\"']*`;
  const homes = String.raw`(~|\$\{?HOME\}?|${loosely(login.HOME ?? "~")})${quotes}/${quotes}`;
  const folder = String.raw`(${homes}\.codex|\$\{?CODEX_HOME[^/ ]*|${loosely(codexFolder(login))})`;
  const rest = String.raw`(${quotes}/${quotes}(${STORES})|/?${quotes}([ ;&|)]|\\n|"[,}]))`;
  return String.raw`"command":"([^"\]|\\.)*${folder}${rest}`;
}

/** Returns the hook's command. */
export function writeCommandCheck({ folder, installed }: Launch): string {
  const path = `${folder}/check-command`;
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const grep = quote("grep", "-Eiq", pattern(installed.login.env));
  writeScript(path, `\nif LC_ALL=C PATH=/usr/bin:/bin:$PATH ${grep}; then ${REFUSE}; fi`);
  return quote(path);
}
