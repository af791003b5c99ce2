/** Prints figures as a table: Pond, its peer, their ratio and the target. */
import { median } from "./statistics.ts";

export interface Row {
  work: string;
  unit: string;
  pond: number[];
  peer?: number[];
  target?: string;
}

const WIDTHS = [50, 26, 26, 7];

function print(...cells: string[]): void {
  console.log(cells.map((cell, column) => `${cell} `.padEnd(WIDTHS[column])).join("").trimEnd());
}

function summary(values: number[], unit: string): string {
  const middle = median(values);
  const show = (value: number) => value.toFixed(middle >= 100 ? 0 : middle >= 10 ? 1 : 2);
  const range = ` (${show(Math.min(...values))} to ${show(Math.max(...values))})`;
  return `${show(middle)} ${unit}${values.length > 1 ? range : ""}`;
}

export function printHeading(peer: string): void {
  print("\nmedian (range) ", "Pond", peer, "ratio", "target");
}

export function printRow({ work, unit, pond, peer, target = "" }: Row): void {
  const ratio = peer && median(peer) > 0 ? (median(pond) / median(peer)).toFixed(2) : "";
  print(work, summary(pond, unit), peer ? summary(peer, unit) : "", ratio, target);
}
