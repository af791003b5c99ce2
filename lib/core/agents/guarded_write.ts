/** The only way for anyone but the owner to put text into a terminal. */
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { delay } from "../../base/async/deadline.ts";
import { TypedText } from "../../base/text/checked.ts";
import { glyphs } from "../../base/text/glyphs.ts";
import { kernel } from "../../os/platform/kernel.ts";
import { parseArguments } from "../../protocol/messages.ts";
import { refusal, type RefusalCode } from "../refusals.ts";
import type { Agent } from "./agent.ts";
import { imageFiles } from "./attachments.ts";
import type { Run } from "./run.ts";
import type { Tab } from "./tab.ts";
import { guardPrompt, guardShell, type Verdict } from "./write_guard.ts";

const MAX_WAIT_MS = 5000;
const RECHECK_MS = 100;
/** How long the owner's keys can be held up at each step, if the program does not react. */
const ECHO_MS = 3000;
/** How much of a command's end must show. Its start may have scrolled away. */
const TAIL_LENGTH = 8;

const encoder = new TextEncoder();
const RETURN = encoder.encode("\r");

function checked(text: string): string {
  return parseArguments(z.object({ text: TypedText }), { text }).text;
}

function pasted(text: string): Uint8Array {
  return encoder.encode(`\x1b[200~${checked(text)}\x1b[201~`);
}

/** After `signal` aborts, nothing more is begun. */
export async function sendPrompt(agent: Agent, text: string, signal?: AbortSignal): Promise<void> {
  const { tab, guard, write } = promptWrite(agent, text);
  await whenAllowed(tab, { guard, signal }, write);
}

/**
 * Tries once, and gives what stood in the way, if anything. `confirm` is called at the last moment
 * before the paste, and can call it off.
 */
export function offerPrompt(
  agent: Agent,
  text: string,
  confirm: () => boolean,
): Promise<RefusalCode | null> {
  const { tab, guard, write } = promptWrite(agent, text);
  return tab.inputLane.run(async () => {
    const verdict = guard();
    if (verdict !== "write") return "refuse" in verdict ? verdict.refuse : verdict.wait;
    if (confirm()) await write();
    return null;
  });
}

/**
 * Pastes, and presses Return only once the text shows in the input box. While the box holds text
 * the CLI gives it every key, or has a `submitKey`, so a dialog that opens meanwhile cannot take it.
 */
function promptWrite({ live, cli, status, turn, workingFolder }: Agent, text: string) {
  if (!live) throw refusal(status === "archived" ? "archived" : "not-running");
  const { run } = live;
  const { tab } = run;
  const { terminal } = tab;
  const prompt = cli.promptToPaste(text);
  const images = cli.input?.takesImages ? imageFiles(text, workingFolder) : [];
  const pastes = [...images.map((path) => pathToFileURL(path).href), prompt].map(pasted);
  const isOnlyOurs = () => cli.isDraftOf(cli.readDraft(terminal.rows(), terminal.cursor), prompt);
  const guard = () =>
    guardPrompt({ ...factsOf(tab), status: run.state.status, showing: run.showing });
  const write = async () => {
    const turns = run.turns;
    const wasWorking = run.state.status === "working";
    if (!wasWorking) run.submissions.clear();
    // A key that was never echoed may yet show, ahead of the paste.
    const { echoed } = factsOf(tab).lastKey;
    for (const paste of pastes) tab.write(paste);
    await seen(tab, () => run.showing.input === "draft" && (echoed || isOnlyOurs()));
    await turn.announce();
    if (run.showing.input !== "draft") throw refusal("write-unconfirmed");
    tab.keys.settle();
    tab.write(cli.input?.submitKey ? encoder.encode(cli.input.submitKey) : RETURN);
    // Waiting for the turn lets the caller go straight on to wait for its end.
    await seen(tab, () => run.showing.input !== "draft");
    await run.changes.until(() => wasWorking || run.turns > turns, { ms: ECHO_MS });
  };
  return { tab, guard, write };
}

/** Pastes without submitting, ahead of any other write. */
export function leaveDraft(run: Run, text: string): void {
  run.tab.inputLane.run(async () => {
    run.tab.write(pasted(text.replace(/(?![\n\t])\p{Cc}/gu, " ")));
    await seen(run.tab, () => run.showing.input === "draft");
  }).catch(() => {});
}

export function sendToShell(tab: Tab, text: string, signal?: AbortSignal): Promise<void> {
  const { terminal } = tab;
  const line = text.trimEnd();
  const shellIsInForeground = () =>
    kernel.process(terminal.pid)?.foreground === (tab.shell ?? terminal.pid);
  const guard = () =>
    guardShell({
      ...factsOf(tab),
      hasUnfinishedLine: tab.hasUnfinishedLine,
      hasLineEditor: tab.hasLineEditor,
      hasPrompt: terminal.cursor.x > 0,
      shellIsInForeground: shellIsInForeground(),
      isMultiline: /[\n\t]/.test(line),
    });
  return whenAllowed(tab, { guard, signal }, async () => {
    const place = () => JSON.stringify([terminal.cursor, terminal.text()]);
    const tails = () => glyphs(terminal.text()).split(glyphs(line).slice(-TAIL_LENGTH)).length;
    const tailsBefore = tails();
    tab.write(terminal.bracketedPaste ? pasted(line) : encoder.encode(checked(line)));
    if (!factsOf(tab).lastKey.echoed) {
      // A shell that stalled may only now run the owner's line, whose program must get no Return.
      tab.hasUnfinishedLine = true;
      await seen(tab, () => tails() > tailsBefore && shellIsInForeground());
      tab.hasUnfinishedLine = false;
      tab.keys.settle();
    }
    const before = place();
    tab.write(RETURN);
    // The next write must find the command running, not the prompt that it is about to leave.
    await tab.output.until(() => place() !== before, { ms: ECHO_MS });
    await delay(RECHECK_MS);
  });
}

function factsOf({ terminal, keys, clock }: Tab) {
  return {
    running: terminal.running,
    bracketedPaste: terminal.bracketedPaste,
    lastKey: keys.last(clock.now()),
  };
}

async function whenAllowed(
  tab: Tab,
  { guard, signal }: { guard(): Verdict; signal?: AbortSignal },
  write: () => Promise<void>,
) {
  for (let waited = 0;; waited += RECHECK_MS) {
    const verdict = await tab.inputLane.run(async () => {
      if (signal?.aborted) throw refusal("withdrawn");
      const verdict = guard();
      if (verdict === "write") await write();
      return verdict;
    });
    if (verdict === "write") return;
    if ("refuse" in verdict) throw refusal(verdict.refuse);
    if (waited >= MAX_WAIT_MS) throw refusal(verdict.wait);
    await delay(RECHECK_MS);
  }
}

async function seen(tab: Tab, holds: () => boolean): Promise<void> {
  if (!await tab.output.until(holds, { ms: ECHO_MS })) throw refusal("write-unconfirmed");
}
