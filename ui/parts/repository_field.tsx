import type { JSX } from "preact";
import { fold } from "../../lib/base/text/matching.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { shortenHome } from "../model/words.ts";
import { Combobox, type Suggestion } from "./combobox.tsx";
import { useRequest } from "./use_request.ts";

interface Props {
  label: string;
  value: string;
  autofocus?: boolean;
  /** Whether to suggest the projects that Pond already has. */
  withProjects?: boolean;
  onChange(value: string): void;
  onDone(value: string): void;
}

/** Picks a repository by its project's name or by completing a path. */
export function RepositoryField({ withProjects, ...props }: Props): JSX.Element {
  const { projects, userHome } = state.value;
  const short = (path: string) => shortenHome(path, userHome);
  const typed = props.value;
  const path = /^[~/]/.test(typed) ? typed : `~/${typed}`;
  const { value: listed } = useRequest(
    async () => ({ path, folders: await call("folders.complete", { path }) }),
    [path],
  );
  const folders = listed?.folders ?? [];
  const isListed = listed && path.startsWith(listed.path) &&
    !path.slice(listed.path.length).includes("/");

  // A field that already names a project offers the others.
  const filter = projects.some(({ repo }) => short(repo) === typed) ? "" : fold(short(typed));
  const known = (withProjects ? projects : [])
    .filter(({ repo, name }) => fold(`${name}\n${short(repo)}`).includes(filter))
    .map(({ repo, name }): Suggestion => (
      { value: short(repo), label: name, detail: short(repo), icon: "branch" }
    ));
  const found = folders
    .filter((folder) => !known.some(({ value }) => value === short(folder.path)))
    .map(({ name, path, isRepo }): Suggestion =>
      isRepo
        ? { value: short(path), label: name, detail: "git repository", icon: "branch" }
        : { value: `${short(path)}/`, label: name, icon: "folder", partial: true }
    );

  return (
    <Combobox
      {...props}
      placeholder="~/code/project"
      mayLack={path === typed && !isListed}
      suggestions={[...known, ...found]}
    />
  );
}
