import { catalogue, failed, refused } from "../../../base/refusal.ts";
import { REFUSALS as CORE } from "../../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "contained-git-unreadable": failed(
    "Pond could not read or update the contained agent's own git folder, so its branch may be behind. Stop and resume the agent, which mends that folder.",
  ),
  "contained-git-busy": refused(
    "The contained agent is in the middle of a merge, rebase or the like, which only its own git can see. Ask it to finish or abort that first.",
  ),
  "contained-git-locked": failed(
    "Git is at work inside the contained agent, or has left a lock there. Try again, and if that fails stop and resume the agent.",
  ),
  "contained-git-unsound": failed(
    "What the contained agent last committed or staged fails git's checks, so it was kept out of your repository. Its files are untouched. Ask the agent to undo it with `git reset`, and to commit again.",
  ),
  "contained-git-too-large": failed(
    "What the contained agent last committed or staged is over 256 MiB packed, so it is not in your repository yet. Ask the agent to undo it with `git reset`, and to commit less at a time.",
  ),
});
