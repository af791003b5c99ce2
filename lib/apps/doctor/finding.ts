/**
 * What one check found. Its words are Pond's own, with at most a version number from outside, so a
 * report is safe to paste.
 */
import { Refusal } from "../../base/refusal.ts";
import { type RefusalCode, REFUSALS } from "../../features/computer/refusals.ts";

export interface Finding {
  /** "fail": Pond needs it. "warn": a feature will be missing or weaker. */
  status: "ok" | "skip" | "warn" | "fail";
  found: string;
  /** Null only for "ok" and "skip". */
  fix: string | null;
}

export const ok = (found: string): Finding => ({ status: "ok", found, fix: null });
export const skip = (found: string): Finding => ({ status: "skip", found, fix: null });
export const warn = (found: string, fix: string): Finding => ({ status: "warn", found, fix });
export const fail = (found: string, fix: string): Finding => ({ status: "fail", found, fix });

export const REPORT_IT = "Please report it with the output of `pond doctor --report`.";
export const REINSTALL =
  "Install Pond again. If that does not help, report it with the output of `pond doctor --report`.";

/** The catalogue's sentence for a refusal. Never its message, which can name a folder. */
export function sentenceOf(error: unknown): string {
  if (!(error instanceof Refusal)) throw error;
  const { code } = error.failure;
  return Object.hasOwn(REFUSALS, code) ? REFUSALS[code as RefusalCode].message : REPORT_IT;
}
