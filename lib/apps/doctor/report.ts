import type { Output } from "../../core/callers/subcommand.ts";
import { table } from "../../base/text/table.ts";
import { VERSION } from "../../base/version.ts";
import type { Finding } from "./finding.ts";

export function report(checks: (Finding & { name: string })[]): Output {
  const count = (wanted: Finding["status"]) =>
    checks.filter(({ status }) => status === wanted).length;
  const [failures, warnings] = [count("fail"), count("warn")];
  const system = `${Deno.build.os} ${Deno.build.arch}`;
  const rows = checks.flatMap(({ name, status, found, fix }) => [
    [status === "fail" ? "FAIL" : status, name, found],
    ...(fix ? [["", "", `Fix: ${fix}`]] : []),
  ]);
  const verdict = failures > 0
    ? `${failures} ${failures === 1 ? "check" : "checks"} failed.`
    : "Pond has what it needs.";
  const aside = warnings > 0 ? ` ${warnings} ${warnings === 1 ? "warning" : "warnings"}.` : "";
  return {
    json: { ok: failures === 0, version: VERSION, system, checks },
    text: [`Pond ${VERSION} on ${system}`, table(rows), verdict + aside].join("\n\n"),
    failed: failures > 0,
  };
}
