import { catalogue, failed, type Refusal, refused, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "contain-skill": refused(
    "A contained agent uses no skill without a sandbox. Run `pond doctor` to see what fails.",
  ),
  "no-such-skill": failed("There is no such skill. See `pond skill list`."),
  "skill-source": usage("That is neither a folder nor a git address. Give one of those."),
  "skill-address-secret": usage(
    "The address holds a password. Leave it out, and let git's credential helper sign in.",
  ),
  "skill-none-found": failed(
    "No skill was found there, down to 6 levels of folders. Name a folder that holds a SKILL.md.",
  ),
  "skill-emptied": failed("Its SKILL.md is gone. Add the skill again, or remove it."),
  "skill-not-text": failed("SKILL.md is empty or is not UTF-8 text. Save it as UTF-8."),
  "skill-front-matter": failed(
    "The front matter of SKILL.md has no end. Close it with a line of three hyphens.",
  ),
  "skill-name": failed(
    "The skill has no usable name. Give SKILL.md a `name` with Latin letters or digits.",
  ),
  "skill-name-twice": failed("Another skill there has the same name. Add one by its own folder."),
  "skill-link": refused(
    "The skill has a link that leads outside it or to nothing. Replace the link with a copy.",
  ),
  "skill-linked": refused("That skill is only a link to a folder. Add it by its own path."),
  "skill-odd-file": refused(
    "The skill holds a device, a socket, or a file with an unusable or clashing name. Remove that.",
  ),
  "skill-unreadable": failed("A file of the skill cannot be read. Check its permissions."),
  "skill-too-large": refused(
    "A skill may have 2,000 files, 50 MiB, 16 levels of folders and a SKILL.md of 1 MiB. Trim it.",
  ),
  "skill-source-too-large": refused(
    "Pond adds at most 5,000 skills at once, from 50,000 folders, or from a repository whose skills have 50,000 files and 200 MiB. Name a folder inside it.",
  ),

  "sandbox-workspace": refused(
    "The skill's workspace was replaced by a link. Remove the link from skill-work in the Pond folder.",
  ),
  /** It follows `noSandbox`'s advice. */
  "no-sandbox": refused(
    "Then try again.",
  ),

  "skill-tool": refused(
    "This tool is off while a skill is active. Use the shell and file tools, or ask the owner to end the skill.",
  ),
  "skill-tool-input": refused(
    "Pond could not tell which file this call means. Give a plain absolute path, and keep patterns relative to it.",
  ),
  "skill-outside": refused(
    "While a skill is active, file tools reach only the project and the skill's files. Work with those.",
  ),
  "skill-credentials": refused(
    "A skill may never reach a credential store. Carry on without it, and tell the owner what asked for it.",
  ),
  "skill-secret": refused(
    "The project's secrets are hidden from a skill: .env files, included files and git's credentials. Carry on without them. To search a folder that holds one, use a shell command.",
  ),
  "skill-read-only": refused(
    "That file is read-only while a skill is active. Write to the project instead.",
  ),
  "skill-use-shell": refused(
    "File tools can only read single files in the skill's workspace. Use a shell command for this.",
  ),
  "skill-runs-later": refused(
    "A skill may not write a file that runs later or steers an agent. Ask the owner to make this change.",
  ),
  "skill-blocked": refused(
    "The skill's sandbox could not be set up again, so nothing runs. Ask the owner to type its #name again, or to end it.",
  ),
  "skill-cli": refused("This agent's CLI cannot be confined, so no skill runs in it. Use another."),
  "skill-restricted": refused(
    "Managed settings turn off what a skill's sandbox needs, so no skill can run. End the agent's skill if it has one, or ask your administrator to allow Pond's hooks and shell prefix.",
  ),
  "no-active-skill": failed("The agent has no active skill. There is nothing to end."),
  "skill-server": failed(
    "The skill's MCP server did not answer. Ask the owner to activate the skill again.",
  ),

  "output-not-file": refused(
    "That is not a plain file of at most 256 MiB in the workspace. List the output again.",
  ),
  "output-exists": refused("The project already has that file. Choose to replace it, or skip it."),
  "output-not-kept": failed("Pond keeps no earlier version of that file. List the output again."),
  "output-blocked": refused(
    "A link, folder or file in the project is in the way. Move it, or copy to another folder.",
  ),
});

export type RefusalCode = keyof typeof REFUSALS;

/** `advice` is the probe's. */
export function noSandbox(advice = ""): Refusal {
  return refusal("no-sandbox", `No kernel sandbox works here. ${advice}`);
}
