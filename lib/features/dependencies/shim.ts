/** The `npm` at the front of a setup command's PATH. It always ends in the real one, or in nothing. */
import { quote } from "../../core/sandbox/shell.ts";

export const OFFER_VARIABLE = "POND_DEPENDENCIES";
/** `pond` is started without NODE_OPTIONS, which npm may need. */
export const NODE_OPTIONS_VARIABLE = "POND_NODE_OPTIONS";

/** Exit codes of `pond dependencies`. After any other, the command runs as it was written. */
export const NEXT = { asWritten: 0, nothing: 70, installRest: 71 };

export function shimText({ folder, pond }: { folder: string; pond: string }): string {
  return `#!/bin/bash
rest=$PATH: others=
while [ -n "$rest" ]; do
  [ "\${rest%%:*}" -ef ${quote(folder)} ] || others=$others\${rest%%:*}:
  rest=\${rest#*:}
done
PATH=\${others%:}
offer=\${${OFFER_VARIABLE}-}
unset ${OFFER_VARIABLE}
if [ -n "$offer" ] && [ -f package-lock.json ] && [ -d ${quote(reportsIn(folder))} ]; then
  case \${1-} in ci | clean-install | install | i)
    ${OFFER_VARIABLE}=$offer ${NODE_OPTIONS_VARIABLE}=\${NODE_OPTIONS-} \\
      ${quote(pond, "dependencies", "--reports", reportsIn(folder))} -- "$@"
    case $? in
      ${NEXT.nothing}) exit 0 ;;
      ${NEXT.installRest}) shift; exec npm install --no-save "$@" ;;
    esac
  esac
fi
exec npm "$@"
`;
}

/** It is there for as long as the setup command runs. */
export function reportsIn(folder: string): string {
  return `${folder}/reports`;
}
