import { catalogue, failed, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "no-such-turn": failed("The agent has no such checkpoint. `pond turns ID` lists its turns."),
  "nothing-to-undo": failed(
    "The agent has had no rewind to undo. `pond turns ID` lists its turns.",
  ),
  "mid-turn": refused(
    "The agent is in the middle of a turn or a start. Wait for it, interrupt it or stop it, then try again.",
  ),
  "checkpoint-too-large": failed(
    "The changed files are too many or too large for a checkpoint, which holds 1 GiB of them. Add generated folders to .gitignore.",
  ),
  "files-changing": failed(
    "A file changed while Pond was putting files back, so it stopped. End whatever writes to the worktree, then try again.",
  ),
  "other-project": failed("Those agents are in different projects. Choose two of one project."),
  "fork-in-skill": refused("The agent is using a skill. End the skill in the window, then fork."),
});
