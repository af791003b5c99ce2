/** Starting agents. What the user typed is kept until an agent has it or they discard it. */
import { batch, signal } from "@preact/signals";
import type { Choices, Project } from "../../lib/apps/daemon/api.ts";
import { MAX_PROMPT_BYTES } from "../../lib/base/limits.ts";
import { afterGrant, chosenIn } from "../settings/chosen.ts";
import { call, sentence } from "../link/daemon.ts";
import { closeOverlay, overlay, selected, showAgent } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { expandHome, shortenHome } from "../model/words.ts";
import { Composer, isBlank, type Written } from "../prompt/composer.ts";
import { terminalSize } from "../terminal/pool.ts";
import { sourceArguments, type SourceKind, SOURCES } from "./sources.ts";

interface Draft extends Written {
  repo: string;
  title: string;
  source: SourceKind;
  /** The base, branch, pull request or worktree, as `source` says. */
  from: string;
  /** Those that differ from the project's. */
  choices: Choices;
}

interface Launch {
  draft: Draft;
  /** Null while it is starting. */
  failure: string | null;
}

/** In place of a failure, for a prompt that nobody tried to start. */
export const UNSENT = "It was still in the form when the window closed.";

export const draft = signal<Draft>({
  repo: "",
  prompt: "",
  attachments: [],
  title: "",
  source: "fresh",
  from: "",
  choices: {},
});
export const formComposer = new Composer(() => draft.value, edit);
export const formFailure = signal<string | null>(null);

/** The launches that have left the form and have no agent yet. */
export const launches = signal<readonly Launch[]>([]);

/** The launch that the open form is waiting for. */
export const awaited = signal<Launch | null>(null);

/** How many agents have started since the form was opened. */
export const startedCount = signal(0);

/** Whether "add another" has been used since the form was opened. */
let hasAdded = false;

export function edit(change: Partial<Draft>): void {
  const next = { ...draft.value, ...change };
  const moved = next.repo !== draft.value.repo || next.source !== draft.value.source;
  draft.value = { ...next, ...moved && { from: "" }, ...change };
}

/** Without `repo`, an unfinished draft keeps its own, and a new one takes the one in view. */
export function openNewAgent(repo?: string): void {
  const { agents, projects, userHome } = state.value;
  const unfinished = !isBlank(draft.value) && draft.value.repo !== "";
  const likely = selected.value?.repo ?? agents.at(-1)?.repo ?? projects[0]?.repo;
  const chosen = repo ?? (unfinished ? undefined : likely);
  if (chosen) edit({ repo: shortenHome(chosen, userHome) });
  if (!unfinished) {
    formFailure.value = null;
    edit({ choices: {} });
  }
  startedCount.value = 0;
  hasAdded = false;
  overlay.value = { kind: "new-agent" };
}

/** Lets a launch go on without the form. */
export function stopWaiting(): void {
  if (!awaited.value) return;
  awaited.value = null;
  // A base serves many agents. Any other source is now taken.
  edit({ prompt: "", attachments: [], title: "", source: "fresh" });
}

/** With `another`, the form is free for the next prompt at once. Otherwise it shows the agent. */
export function start(options: { another: boolean }): void {
  formComposer.whenReady(() => {
    const { repo, choices } = draft.value;
    const project = projectOf(draft.value);
    const change = { before: chosenIn(project), after: chosenIn(project, choices) };
    if (awaited.value || problemWith(draft.value)) return void launchDraft(options);
    afterGrant(change, {
      title: "Give this agent more than its project allows?",
      about: ["Project", repo],
      grantLabel: "Start the agent",
    }, () => launchDraft(options));
  });
}

/** The listed project that the draft's folder is in, if any. */
export function projectOf({ repo }: Draft): Project | undefined {
  const { projects, userHome } = state.value;
  const path = `${expandHome(repo.trim(), userHome)}/`;
  return projects.filter((project) => path.startsWith(`${project.repo}/`))
    .sort((a, b) => b.repo.length - a.repo.length)[0];
}

async function launchDraft({ another }: { another: boolean }): Promise<void> {
  // The second click of a double click finds the form that the first has emptied.
  const isEmpty = isBlank(draft.value) && !draft.value.title && draft.value.source === "fresh";
  if (awaited.value || (another && hasAdded && isEmpty)) return;
  formFailure.value = problemWith(draft.value);
  if (formFailure.value) return;

  hasAdded ||= another;
  formComposer.problems.value = [];
  const launch: Launch = { draft: draft.value, failure: null };
  batch(() => {
    launches.value = [...launches.value, launch];
    awaited.value = launch;
    if (another) stopWaiting();
  });
  const { repo, prompt, attachments, title, source, from } = launch.draft;
  try {
    const agent = await call("agent.new", {
      repo: expandHome(repo.trim(), state.value.userHome),
      prompt: prompt.trim() ? prompt : undefined,
      attachments,
      title: title.trim() || undefined,
      ...sourceArguments(source, from),
      ...launch.draft.choices,
      size: terminalSize(),
    });
    batch(() => {
      discard(launch);
      startedCount.value++;
      if (awaited.value !== launch) return;
      stopWaiting();
      closeOverlay();
      showAgent(agent.id);
    });
  } catch (error) {
    batch(() => {
      discard(launch);
      if (awaited.value === launch) {
        awaited.value = null;
        formFailure.value = sentence(error);
      } else {
        launches.value = [...launches.value, { ...launch, failure: sentence(error) }];
      }
    });
  }
}

function problemWith({ repo, prompt, source, from }: Draft): string | null {
  if (!/^[~/]/.test(repo.trim())) return "Choose a git repository, such as ~/code/project.";
  if (!sourceArguments(source, from)) return SOURCES[source].missing;
  if (new TextEncoder().encode(prompt).length > MAX_PROMPT_BYTES) {
    return "The prompt is too long. Cut the long part and paste it again, which attaches it.";
  }
  return null;
}

export function discard(launch: Launch): void {
  launches.value = launches.value.filter((other) => other !== launch);
}

/** Puts a failed launch back in the form. A prompt that was there takes its place in the list. */
export function reopen(launch: Launch): void {
  batch(() => {
    stopWaiting();
    discard(launch);
    if (!isBlank(draft.value)) {
      const failure = formFailure.value ?? "This prompt was set aside.";
      launches.value = [...launches.value, { draft: draft.value, failure }];
    }
    draft.value = launch.draft;
    formFailure.value = launch.failure === UNSENT ? null : launch.failure;
    overlay.value = { kind: "new-agent" };
  });
}
