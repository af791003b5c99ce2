/** The text of a commit or a pull request: what the agent proposed, and what the owner typed. */
import * as z from "zod";
import { MAX_DESCRIPTION_LENGTH, MAX_REF_LENGTH, MAX_TITLE_LENGTH } from "../../base/limits.ts";
import * as checked from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { requireFreeName } from "../../core/git/branch_name.ts";
import type { Asker, Question } from "../../core/sheets/sheets.ts";
import { parseArguments } from "../../protocol/messages.ts";
import { type ShipForm, type TextName, type Texts, textsOf } from "./api.ts";
import type { ShipHost } from "./host.ts";

const MAX_FILES_LISTED = 1000;
/** Writing takes longer than reading. */
const FORM_SECONDS = 60 * 60;

/** As it is being typed, so not yet valid. */
export const Draft = z.object({
  subject: checked.upTo(MAX_TITLE_LENGTH),
  body: checked.upTo(MAX_DESCRIPTION_LENGTH),
  branch: checked.upTo(MAX_REF_LENGTH),
  title: checked.upTo(MAX_TITLE_LENGTH),
  description: checked.upTo(MAX_DESCRIPTION_LENGTH),
}).partial();

const Final = z.object({
  subject: checked.Title,
  body: checked.Description,
  branch: z.string().trim().pipe(checked.RefName),
  title: checked.Title,
  description: checked.Description,
}).partial();

export const LeftOut = z.array(z.string()).max(MAX_FILES_LISTED);
const Filled = z.object({ texts: Draft, leftOut: LeftOut }).partial().default({});
const Stored = z.object({ proposed: Draft, typed: Draft, leftOut: LeftOut.default([]) });
type Stored = z.infer<typeof Stored>;

export interface Wanted {
  suggested: Texts;
  files?: ShipForm["files"];
  /** The names that the branch cannot be given. */
  taken?: string[];
}

export interface Answer {
  texts: Texts;
  leftOut: string[];
}

export function splitMessage(message: string): Texts {
  const [subject, ...rest] = message.trim().split("\n");
  return {
    subject: subject.slice(0, MAX_TITLE_LENGTH).toWellFormed(),
    body: rest.join("\n").trim(),
  };
}

/** Both are kept until they have been used, also across a restart. */
export class Forms {
  #open = new Map<ShipForm, Agent>();
  #leftOut = new WeakMap<Agent, Set<string>>();

  constructor(private host: Pick<ShipHost, "changes" | "database" | "sheets">) {}

  keep(agent: Agent, by: "proposed" | "typed", texts: Texts): void {
    const stored = this.#read(agent);
    const given = Object.entries(texts).filter(([, text]) => text !== undefined);
    this.#write(agent, { ...stored, [by]: { ...stored[by], ...Object.fromEntries(given) } });
    if (by === "proposed") this.host.changes.notify();
  }

  /** A file stays without its tick for as long as it is not committed. */
  keepLeftOut(agent: Agent, leftOut: string[]): void {
    this.#write(agent, { ...this.#read(agent), leftOut });
    this.#leftOut.delete(agent);
  }

  countLeftOut(agent: Agent, paths: string[]): number {
    if (paths.length === 0) return 0;
    const leftOut = this.#leftOut.get(agent) ?? new Set(this.#read(agent).leftOut);
    this.#leftOut.set(agent, leftOut);
    return leftOut.size && paths.filter((path) => leftOut.has(path)).length;
  }

  /** The owner's text, or else the agent's. */
  written(agent: Agent): Texts {
    const { proposed, typed } = this.#read(agent);
    return { ...proposed, ...typed };
  }

  forget(agent: Agent, ...names: TextName[]): void {
    const stored = this.#read(agent);
    for (const name of names) {
      for (const texts of [stored.proposed, stored.typed]) delete texts[name];
    }
    this.#write(agent, stored);
  }

  /** Asks with the form on the sheet. Text that cannot be used leaves the sheet open. */
  async ask(agent: Agent, question: Question, wanted: Wanted, asker: Asker): Promise<Answer> {
    const { suggested, files = [], taken = [] } = wanted;
    const { proposed, typed, leftOut: earlier } = this.#read(agent);
    const listed = files.slice(0, MAX_FILES_LISTED);
    const optionalAmong = (paths: string[] = []) =>
      listed.filter(({ path, mayLeaveOut }) => mayLeaveOut && paths.includes(path))
        .map(({ path }) => path);
    const form: ShipForm = {
      kind: "ship",
      suggested,
      proposed,
      typed,
      files: listed,
      unticked: optionalAmong(earlier),
      moreFiles: Math.max(0, files.length - MAX_FILES_LISTED),
    };
    let answer: Answer;
    const read = (given: unknown) => {
      const filled = parseArguments(Filled, given);
      const texts = parseArguments(
        Final,
        textsOf({ ...form, typed: { ...form.typed, ...filled.texts } }),
      );
      if (texts.branch && texts.branch !== suggested.branch) requireFreeName(texts.branch, taken);
      answer = { texts, leftOut: optionalAmong(filled.leftOut) };
      if (files.length > 0) this.keepLeftOut(agent, answer.leftOut);
    };
    this.#open.set(form, agent);
    try {
      await this.host.sheets.ask({ ...question, form, read, seconds: FORM_SECONDS }, asker);
    } finally {
      this.#open.delete(form);
    }
    return answer!;
  }

  #read({ id }: Agent): Stored {
    const row = this.host.database
      .prepare("SELECT json FROM shipping WHERE agent = ? AND json_valid(json, 1)").get(id);
    return Stored.safeParse(JSON.parse(String(row?.json ?? "0"))).data ??
      { proposed: {}, typed: {}, leftOut: [] };
  }

  #write(agent: Agent, stored: Stored): void {
    this.host.database.prepare("INSERT OR REPLACE INTO shipping VALUES (?, ?)")
      .run(agent.id, JSON.stringify(stored));
    const { proposed, typed } = stored;
    for (const [form, of] of this.#open) if (of === agent) Object.assign(form, { proposed, typed });
  }
}
