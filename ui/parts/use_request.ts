import { useEffect, useState } from "preact/hooks";
import { sentence } from "../link/daemon.ts";

export interface Outcome<T> {
  value?: T;
  failure?: string;
}

export function outcomeOf<T>(work: Promise<T>): Promise<Outcome<T>> {
  return work.then((value) => ({ value }), (error) => ({ failure: sentence(error) }));
}

/** Runs `request` whenever `inputs` change, and keeps the last outcome until the next one comes. */
export function useRequest<T>(request: () => Promise<T>, inputs: unknown[]): Outcome<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  useEffect(() => {
    let current = true;
    outcomeOf(request()).then((next) => current && setOutcome(next));
    return () => void (current = false);
  }, inputs);
  return outcome;
}
