import assert from "node:assert/strict";
import * as fc from "fast-check";
import { attachedImages, attachmentOf, placeAttachments, withPlainNames } from "./attachments.ts";

const bytes = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

Deno.test("any name gives one plain word in the attachments' folder", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.constantFrom("", "/..", ".PNG"), (name, end) => {
      const { path } = attachmentOf(name + end, bytes("text"));
      assert.match(path, /^\.pond-attachments\/[\p{L}\p{N}_-]+\.[a-z\d]+$/iu);
      assert.deepEqual(attachedImages(path), []);
      const image = attachmentOf(name + end, bytes("GIF89a"));
      assert.deepEqual(attachedImages(`See @${image.path}.`), [image.path]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("text in UTF-16 is taken as text", () => {
  assert.deepEqual(attachmentOf("a.log", bytes("\xff\xfeh\0i\0")).bytes, bytes("hi"));
});

Deno.test("nothing is written through a link, or where git would see it", async () => {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  const place = () => placeAttachments(root, [attachmentOf("a", bytes("a"))]);
  const isBlocked = ({ failure }) => failure.code === "attachments-blocked";
  Deno.mkdirSync(`${root}/outside`);
  Deno.symlinkSync("outside", `${root}/.pond-attachments`);
  await assert.rejects(place, isBlocked);
  assert.deepEqual([...Deno.readDirSync(`${root}/outside`)], []);
  Deno.renameSync(`${root}/.pond-attachments`, `${root}/link`);
  Deno.renameSync(`${root}/outside`, `${root}/.pond-attachments`);
  Deno.writeTextFileSync(`${root}/.pond-attachments/.gitignore`, "!*\n");
  await assert.rejects(place, isBlocked);
  Deno.removeSync(root, { recursive: true });
});

Deno.test("a glance at a prompt shows each attachment once, by its name", () => {
  const [log, notes] = ["big.log", "é 2.md"].map((name) =>
    attachmentOf(name, Uint8Array.of(97)).path
  );
  assert.equal(
    withPlainNames(`See @src/a.ts\n@${log}#L1-9 @${log}#L10-12\n@${notes}`),
    "See @src/a.ts\n[big.log]\n[é-2.md]",
  );
});
