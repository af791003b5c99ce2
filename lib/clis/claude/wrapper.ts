/** The sh text of the two programs that Claude Code runs: its shell prefix and the gate's front. */
import { UNSEEN } from "../../core/sandbox/enter.ts";
import { quote } from "../../core/sandbox/shell.ts";

export const NO_SANDBOX_WARNING =
  "Pond: WARNING: a skill is active and no kernel sandbox works here, so this command runs with all of your access.";
export const NOT_RUN =
  "Pond: the sandbox is not ready, so this command did not run. Ask the owner to restart the agent, or to end its skill or activate it again.";

/** Set for Pond's own MCP server, which Claude Code also starts through the prefix. */
export const OWN_SERVER = "POND_OWN_SERVER";

/**
 * Claude Code passes one argument: shell text. For the Bash tool it is written for the shell whose
 * snapshot it sources, and ends by saving the folder that `cd` left it in.
 * It uses only built-ins, so with no skill active it costs one sh start.
 */
export function shellWrapper(
  { modeFile, ownServer, userPrefix }: {
    modeFile: string;
    ownServer: string[];
    userPrefix?: string;
  },
): string {
  const [, program = userPrefix, flags = ""] = userPrefix?.match(/^(.+) (-.*)$/s) ?? [];
  const plain = program
    ? `exec ${quote(program)} ${flags} "$1"`
    : 'exec "$pond_shell" $pond_flag -c "$1"';
  return `
# The text is ignored, so setting the variable starts Pond's server and nothing else.
[ -z "$${OWN_SERVER}" ] || exec ${quote(...ownServer)}

[ $# = 1 ] || shift
pond_flag=
case $1 in
  *' pwd -P >| '*)
    case $1 in
      source\\ */shell-snapshots/snapshot-bash-*) pond_shell=bash ;;
      source\\ */shell-snapshots/snapshot-zsh-*) pond_shell=zsh ;;
      *) case \${CLAUDE_CODE_SHELL:-$SHELL} in *zsh*) pond_shell=zsh ;; *) pond_shell=bash ;; esac ;;
    esac
    # The shell that started this one has read any rc file already.
    [ $pond_shell = zsh ] || pond_flag=--norc
    for pond_path in "$CLAUDE_CODE_SHELL" "$SHELL"; do
      case \${pond_path##*/} in *"$pond_shell"*) [ -x "$pond_path" ] && pond_shell=$pond_path && break ;; esac
    done
    ;;
  *) pond_shell=/bin/sh ;;
esac

pond_mode=
read -r pond_mode pond_enter 2>/dev/null <${quote(modeFile)}
case $pond_mode in
  off) ${plain} ;;
  unsandboxed)
    [ "$pond_shell" = /bin/sh ] || echo ${quote(NO_SANDBOX_WARNING)} >&2
    ${plain}
    ;;
  sandboxed)
    # The one file outside that the command may write. It is unquoted by hand and must be new.
    pond_file=
    [ "$pond_shell" = /bin/sh ] || pond_file=\${1##* pwd -P >| }
    case $pond_file in
      \\'*\\')
        pond_rest=\${pond_file#?} pond_file= pond_quote=${quote(`'"'"'`)}
        while case $pond_rest in *"$pond_quote"*) ;; *) false ;; esac do
          pond_file=$pond_file\${pond_rest%%"$pond_quote"*}\\'
          pond_rest=\${pond_rest#*"$pond_quote"}
        done
        pond_file=$pond_file\${pond_rest%?}
        ;;
    esac
    case \${pond_file##*/} in claude-*-cwd) ;; *) pond_file= ;; esac
    set -C
    case $pond_file in
      /*) [ ! -e "$pond_file" ] && true 2>/dev/null >"$pond_file" || pond_file= ;;
      *) pond_file= ;;
    esac
    [ "$pond_shell" != /bin/sh ] || export ${UNSEEN}=1
    [ -x "$pond_enter" ] && exec "$pond_enter" "$pond_file" "$pond_shell" -c "$1"
    ;;
esac
echo ${quote(NOT_RUN)} >&2
exit 126`;
}

/** With no skill active, a tool call waits for this and not for Pond to start. */
export function gateFront({ modeFile, hook }: { modeFile: string; hook: string[] }): string {
  return `
pond_mode=
read -r pond_mode pond_enter 2>/dev/null <${quote(modeFile)}
[ "$pond_mode" = off ] && exec /bin/cat >/dev/null
exec ${quote(...hook)}`;
}
