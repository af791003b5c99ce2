import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readTranscript, TranscriptFinder } from "./transcript_file.ts";

const reader = { glance: () => "said", read: ({ text }) => [{ from: "user", text }] };

Deno.test("whole lines are read once, wherever the file was cut, and damage is passed over", async () => {
  const path = Deno.makeTempFileSync();
  const line = fc.tuple(fc.string({ unit: "grapheme" }), fc.constantFrom(0, 0, 0, 400_000))
    .map(([text, padding]) => `a${text}${"é".repeat(padding)}`);
  const property = fc.asyncProperty(fc.array(line), fc.nat(), async (texts, seed) => {
    const lines = texts.flatMap((text) => [JSON.stringify({ text }), "{broken", "null"]);
    const whole = new TextEncoder().encode(`\ufeff${lines.map((line) => `${line}\r\n`).join("")}`);
    Deno.writeFileSync(path, whole.subarray(0, seed % whole.length));
    const early = await readTranscript(path, reader);
    Deno.writeFileSync(path, whole);
    const late = await readTranscript(path, reader, { start: early.end });
    assert.deepEqual([...early.said, ...late.said].map(({ text }) => text), texts);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
  Deno.removeSync(path);
});

Deno.test("a link cannot pass another conversation off as an agent's", async () => {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  const [own, other] = [crypto.randomUUID(), crypto.randomUUID()];
  Deno.mkdirSync(`${root}/a/b`, { recursive: true });
  Deno.writeTextFileSync(`${root}/a/b/day-${other}.jsonl`, "");
  Deno.symlinkSync(`${root}/a/b/day-${other}.jsonl`, `${root}/${own}.jsonl`);
  const finder = new TranscriptFinder([root]);
  assert.equal(await finder.find({ id: own, transcript: `${root}/${own}.jsonl` }), null);
  assert.equal(await finder.find({ id: other, transcript: "" }), `${root}/a/b/day-${other}.jsonl`);
  Deno.removeSync(root, { recursive: true });
});
