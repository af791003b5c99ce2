/** An agent's active skill, and what skills have left in their workspaces. */
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { ActiveSkill } from "../../lib/features/skills/api.ts";
import type { OutputFile } from "../../lib/features/skills/output.ts";
import { fileSize, oneLine, plural } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import {
  askToReplace,
  copyOutput,
  newFiles,
  type Output,
  outputs,
  readOutput,
  restoreFile,
  sizeOf,
} from "./outputs.ts";
import { EndSkillButton, signOf } from "./skill_sign.tsx";

type Standing = OutputFile["copy"] | NonNullable<OutputFile["copied"]>;

const COPIES: Record<Standing, { words: string; tone: string; verb?: string }> = {
  "adds": { words: "New to the project", tone: "good", verb: "Copy" },
  "replaces": { words: "Replaces the project's file", tone: "attention", verb: "Replace" },
  "current": { words: "Copied", tone: "muted" },
  "stale": { words: "The project's copy is stale", tone: "attention", verb: "Update" },
  "runs-later": { words: "Refused: it would run later", tone: "faint" },
};

export function SkillTab({ agent }: { agent: AgentState }): JSX.Element {
  const { id, skill } = agent;
  const body = useRef<HTMLDivElement>(null);
  const { value, failure } = outputs.value[id] ?? {};
  const lists = value?.filter((output) => sizeOf(output) > 0);
  usePageFocus(() => body.current?.focus());
  useEffect(() => void readOutput(id), [id]);

  return (
    <div class="page-body settings" ref={body} tabIndex={-1}>
      {skill ? <ActiveCard agent={agent} skill={skill} /> : (
        <div class="skill-card faint">
          <Icon name="hash" size={20} />
          <div>
            <h2>No skill is active</h2>
            <p>The output below is kept. Copy what you want into the project.</p>
          </div>
        </div>
      )}
      {failure && <p class="output-failure failure" role="alert">{failure}</p>}
      {lists?.map((output) => <OutputList key={output.name} id={id} output={output} />)}
      {!lists?.length && (
        <section>
          <OutputHeader id={id} title="Output" />
          <div class="settings-group">
            <p class="setting faint">
              {lists || failure
                ? "Nothing yet. What the skill writes to its workspace shows here, to copy into the project."
                : "Reading the skill's workspace…"}
            </p>
          </div>
        </section>
      )}
    </div>
  );
}

function ActiveCard({ agent, skill }: { agent: AgentState; skill: ActiveSkill }): JSX.Element {
  const { icon, tone, word, advice } = signOf(skill);
  return (
    <div class={`skill-card ${tone}`}>
      <Icon name={icon} size={20} />
      <div>
        <h2>{word}: #{oneLine(skill.name)}</h2>
        <p>{advice}</p>
      </div>
      <EndSkillButton agent={agent} />
    </div>
  );
}

function OutputHeader(
  { id, title, children }: { id: string; title: string; children?: JSX.Element | false },
): JSX.Element {
  return (
    <header class="output-header">
      <h2 class="spacer clip">{title}</h2>
      {children}
      <IconButton icon="refresh" label="List the output again" onClick={() => readOutput(id)} />
    </header>
  );
}

function OutputList({ id, output }: { id: string; output: Output }): JSX.Element {
  const [isCopying, setCopying] = useState(false);
  const fresh = newFiles(output);
  const alone = async (work: () => Promise<void>) => {
    if (isCopying) return;
    setCopying(true);
    await work();
    setCopying(false);
  };
  const copy = (files: OutputFile[]) => alone(() => copyOutput(id, output.name, files));
  return (
    <section>
      <OutputHeader id={id} title={`Output of #${output.name}`}>
        {fresh.length > 1 && (
          <button
            type="button"
            class="button quiet"
            aria-disabled={isCopying}
            onClick={() => copy(fresh)}
          >
            Copy {plural(fresh.length, "new file")}
          </button>
        )}
      </OutputHeader>
      <ul class="settings-group">
        {output.files.map((file) => {
          const standing = file.copy === "replaces" ? file.copied ?? file.copy : file.copy;
          const { words, tone, verb } = COPIES[standing];
          const path = oneLine(file.path);
          return (
            <li key={file.path} class="setting output-file">
              <code class="spacer">{path}</code>
              <span class={tone}>{words}</span>
              <span class="output-size faint">
                {file.bytes < 1000 ? `${file.bytes} B` : fileSize(file.bytes)}
              </span>
              {verb && (
                <button
                  type="button"
                  class="button"
                  aria-label={`${verb} ${path}`}
                  aria-disabled={isCopying}
                  onClick={() =>
                    standing === "replaces" ? askToReplace(id, output.name, file) : copy([file])}
                >
                  {verb}
                </button>
              )}
            </li>
          );
        })}
        {output.replaced.map((path) => (
          <li key={`/${path}`} class="setting output-file">
            <code class="spacer">{oneLine(path)}</code>
            <span class="muted">The version that was replaced is kept</span>
            <button
              type="button"
              class="button"
              aria-label={`Restore ${oneLine(path)}`}
              aria-disabled={isCopying}
              onClick={() => alone(() => restoreFile(id, output.name, path))}
            >
              Restore
            </button>
          </li>
        ))}
        {output.truncated && (
          <li class="setting faint">
            The workspace holds more than Pond lists. Ask the agent to remove what you do not need.
          </li>
        )}
      </ul>
    </section>
  );
}
