import { catalogue, failed, refused, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "contain-cli": failed("Pond cannot contain this CLI. Choose another, or turn Contained off."),
  "contain-no-sandbox": failed("Then try again, or turn Contained off in the window."),
  "contain-trial": failed(
    "The sandbox did not pass its trial, so nothing was started. Run `pond doctor` to see what fails.",
  ),
  "contain-ended": failed(
    "The agent's sandbox has ended, so none of its commands or tools can run. Restart the agent.",
  ),
  "contain-too-many": failed(
    "The worktree has over 300 files and folders that steer an agent, more than Pond can protect. Turn Contained off in the window.",
  ),
  "contain-weaker": refused(
    "This computer's sandbox cannot protect files inside the worktree, and you have not accepted that. Install bubblewrap, or start the agent again and answer in the window.",
  ),
  "contained-host": refused(
    "Pond blocked a connection, because this agent is contained. Ask your owner to allow that host in the Contained tab of Pond's window, then try again.",
  ),
  "contained-tool": refused(
    "This tool is off, because the agent is contained. Use a shell command or Pond's browser instead.",
  ),
  "contained-path": refused(
    "Pond cannot tell which file this means. Give its absolute path, with no `..` or `~`.",
  ),
  "contained-read": refused(
    "A contained agent reads only its worktree, its own folders, the system and toolchains. Ask your owner to attach the file.",
  ),
  "contained-write": refused(
    "A contained agent writes only in its worktree and its own temporary folder. Write there instead.",
  ),
  "contained-fixed": refused(
    "A contained agent cannot change a file that steers an agent or that git runs. Tell your owner what it should say.",
  ),
  "bad-host": usage("That is not a host. Give a name or address, such as registry.npmjs.org."),
  "never-host": refused(
    "No contained agent may reach a link-local or cloud metadata address. Give another host.",
  ),
  "too-many-hosts": refused("A project can have at most 200 hosts. Revoke one first."),
});

export type RefusalCode = keyof typeof REFUSALS;
