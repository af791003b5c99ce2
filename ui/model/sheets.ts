/** Which sheet is on screen. One that the owner did not open waits here until they ask for it. */
import { computed, signal } from "@preact/signals";
import type { Sheet } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { state } from "./state.ts";
import { attempt } from "./toasts.ts";

/** A sheet of the window's own, asked before a setting is loosened. It has no deadline. */
type Question = Pick<Sheet, "title" | "body" | "facts"> & {
  grantLabel: string;
  onGrant(): Promise<unknown>;
};

export type ShownSheet = Omit<Sheet, "deadline"> & { deadline?: string };

const QUESTION_ID = "question";

const question = signal<Question | null>(null);
const opened = signal<string | null>(null);
export const putOff = signal<readonly string[]>([]);

export const shownSheet = computed((): ShownSheet | undefined => {
  if (question.value) {
    const { title, body, facts, grantLabel } = question.value;
    const grants = [{ id: "yes", label: grantLabel }];
    const sheet = { title, body, facts, grants, denyLabel: "Cancel" };
    return { ...sheet, id: QUESTION_ID, agent: null, openedByOwner: true };
  }
  const { sheets } = state.value;
  return sheets.find((sheet) => sheet.id === opened.value) ??
    sheets.find((sheet) => sheet.openedByOwner && !putOff.value.includes(sheet.id));
});

export function openSheet(id: string): void {
  opened.value = id;
}

export function ask(next: Question): void {
  question.value = next;
}

/** Takes a sheet off the screen. It stays in the queue until it is answered or expires. */
export function putOffSheet(id: string): void {
  const queued = state.value.sheets.map((sheet) => sheet.id);
  putOff.value = [...putOff.value.filter((other) => queued.includes(other)), id];
  opened.value = null;
}

/** A null `grant` means no. Only a `GrantButton` may pass anything else. */
export function answer(id: string, grant: string | null): void {
  if (id === QUESTION_ID) {
    if (grant !== null) attempt(question.value!.onGrant());
    question.value = null;
  } else {
    putOffSheet(id);
    attempt(call("sheet.answer", { id, grant }));
  }
}
