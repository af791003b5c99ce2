import { Fragment, type JSX } from "preact";
import { useRef } from "preact/hooks";
import type { FeedEntry } from "../../lib/apps/daemon/api.ts";
import { timeWords } from "../../lib/base/text/times.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { showAgent } from "../model/navigation.ts";
import { findAgent } from "../model/state.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import type { IconName } from "../style/icons.ts";
import { useFeed } from "./use_feed.ts";

const KINDS: Record<FeedEntry["kind"], { word: string; icon: IconName }> = {
  status: { word: "Status", icon: "activity" },
  progress: { word: "Agent says", icon: "message" },
  request: { word: "Request", icon: "shield" },
  grant: { word: "Granted", icon: "check" },
  refusal: { word: "Refused", icon: "close" },
};

export function ActivityPage(): JSX.Element {
  return (
    <>
      <header class="page-header">
        <h1>Activity</h1>
        <p class="faint clip">What every agent did, asked for and was refused</p>
      </header>
      <Feed />
    </>
  );
}

export function Feed({ agent }: { agent?: string }): JSX.Element {
  const { entries, status, failure, loadOlder } = useFeed(agent);
  const body = useRef<HTMLDivElement>(null);
  usePageFocus(() => body.current?.focus());
  const days = entries.map((entry) => timeWords(entry.at, "day"));

  return (
    <div class="page-body feed" ref={body} tabIndex={0} role="group" aria-label="Activity feed">
      {entries.map((entry, i) => (
        <Fragment key={entry.id}>
          {days[i] !== days[i - 1] && <h2>{days[i]}</h2>}
          <Entry entry={entry} withAgent={!agent} />
        </Fragment>
      ))}
      {failure && (
        <Empty title="The activity could not be loaded" text={failure}>
          <button type="button" class="button" onClick={loadOlder}>Try again</button>
        </Empty>
      )}
      {!failure && entries.length === 0 && (
        status === "loading" ? <Empty text="Loading activity…" /> : (
          <Empty
            title="Nothing has happened yet"
            text="Give an agent a prompt. Its progress and every request, grant and refusal appear here."
          />
        )
      )}
      {!failure && status === "more" && (
        <button type="button" class="button" onClick={loadOlder}>Show older</button>
      )}
    </div>
  );
}

function Entry({ entry, withAgent }: { entry: FeedEntry; withAgent: boolean }): JSX.Element {
  const { word, icon } = KINDS[entry.kind];
  const agent = findAgent(entry.agent);
  return (
    <div class="entry">
      <time class="faint" dateTime={entry.at}>{timeWords(entry.at, "exactTime")}</time>
      {withAgent && (agent
        ? (
          <button type="button" class="entry-agent" onClick={() => showAgent(agent.id, "activity")}>
            <Blob agent={agent} size={16} />
            <AgentTitle agent={agent} />
          </button>
        )
        : <span class="entry-agent faint">No agent</span>)}
      <span class={`entry-kind is-${entry.kind}`}>
        <Icon name={icon} size={14} /> {word}
      </span>
      <p>
        {visible(entry.text)}
        {entry.count > 1 && <span class="entry-count faint">{entry.count} times</span>}
        {entry.says && <q class="entry-says muted">{visible(entry.says)}</q>}
      </p>
    </div>
  );
}
