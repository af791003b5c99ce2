import { signal } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import type { Suggestion } from "../parts/completion.ts";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { isComposing } from "../parts/keystroke.ts";
import { Suggestions } from "../parts/suggestions.tsx";
import { useRequest } from "../parts/use_request.ts";
import type { Composer } from "./composer.ts";
import { type Incoming, type Pasted, pastedBy } from "./incoming.ts";
import { filesLike, mentionAt } from "./mentions.ts";

/** A paste of more characters becomes an attachment. */
const LONG_PASTE = 10_000;

/** The prompt in view, which takes any drop. */
export const shownComposer = signal<Composer | null>(null);

interface Props {
  composer: Composer;
  field: RefObject<HTMLTextAreaElement | null>;
  /** Whose files an @ completes. */
  filesOf: { repo: string } | { id: string };
  placeholder: string;
  autofocus?: boolean;
  readOnly?: boolean;
}

function filesIn({ text, files }: Pasted): Incoming[] {
  if (files.length > 0 || text.length <= LONG_PASTE) return files;
  return [{ name: "Pasted text.txt", read: () => Promise.resolve(new TextEncoder().encode(text)) }];
}

/** A prompt's text and its attachments. */
export function PromptField({ composer, field, filesOf, ...props }: Props): JSX.Element {
  const id = useId();
  const { prompt, attachments } = composer.read();
  const [mention, setMention] = useState<string>();
  const [picked, setPicked] = useState(0);
  const key = mention !== undefined && JSON.stringify(filesOf);
  const listed =
    useRequest(async () => ({ key, files: key ? await call("project.files", filesOf) : [] }), [key])
      .value;
  const suggestions = useMemo(
    () => mention !== undefined && listed?.key === key ? filesLike(mention, listed.files) : [],
    [mention, listed],
  );

  useLayoutEffect(() => {
    shownComposer.value = props.readOnly ? null : composer;
    return () => {
      shownComposer.value = null;
      composer.problems.value = [];
    };
  }, [composer, props.readOnly]);

  /** As if typed, so that it can be undone. */
  const insert = (text: string) => {
    field.current?.focus();
    if (field.current) document.execCommand("insertText", false, text);
  };
  const choose = ({ value }: Suggestion) => {
    const { selectionEnd: end } = field.current!;
    field.current!.setSelectionRange(end - mention!.length - 1, end);
    insert(`${value} `);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { length } = suggestions;
    if (length === 0 || isComposing(event) || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: length - 1 }[event.key];
    const takes = ["Tab", "Enter"].includes(event.key) && !event.shiftKey;
    if (step !== undefined) setPicked((picked + step) % length);
    else if (takes) choose(suggestions[picked] ?? suggestions[0]);
    else if (event.key === "Escape") setMention(undefined);
    else return void (/^(Arrow|Home|End|Page)/.test(event.key) && setMention(undefined));
    event.preventDefault();
  };

  const onPaste = (event: ClipboardEvent) => {
    const pasted = props.readOnly ? null : pastedBy(event);
    if (!pasted || (!(pasted instanceof Promise) && filesIn(pasted).length === 0)) return;
    event.preventDefault();
    composer.attach(
      Promise.resolve(pasted).then((pasted) => {
        const files = filesIn(pasted);
        if (files.length === 0 && pasted.text) insert(pasted.text);
        return files;
      }),
    );
  };

  return (
    <div class="labelled prompt-field">
      <label for={id}>Prompt</label>
      <textarea
        id={id}
        ref={field}
        class="field"
        data-autofocus={props.autofocus || undefined}
        aria-autocomplete="list"
        aria-controls={`${id}-list`}
        aria-activedescendant={suggestions[picked] && `${id}-${picked}`}
        placeholder={`${props.placeholder}\nShift+Enter adds a line, and @ names a file. Paste or drop files to attach them.`}
        spellcheck={false}
        readOnly={props.readOnly}
        value={prompt}
        onInput={({ currentTarget: { value, selectionEnd } }) => {
          composer.edit({ prompt: value });
          setMention(mentionAt(value, selectionEnd));
          setPicked(0);
        }}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onMouseDown={() => setMention(undefined)}
        onBlur={() => setMention(undefined)}
      />
      <Suggestions {...{ id, suggestions, picked }} onPick={setPicked} onChoose={choose} />
      {(attachments.length > 0 || composer.busy.value > 0) && (
        <ul class="attachments" aria-label="Attachments">
          {attachments.map((attachment) => (
            <li key={attachment.upload}>
              <Icon name="file" size={13} />
              <span class="clip">{visible(attachment.name)}</span>
              <IconButton
                icon="close"
                label={`Remove ${visible(attachment.name)}`}
                onClick={() => {
                  if (!props.readOnly) composer.remove(attachment);
                  field.current!.focus();
                }}
              />
            </li>
          ))}
          {composer.busy.value > 0 && <li class="faint">Attaching…</li>}
        </ul>
      )}
      {composer.problems.value.map((problem) => (
        <p key={problem} class="failure" role="alert">{problem}</p>
      ))}
    </div>
  );
}
