// A compiled executable runs this first, from a data: URL. Its other modules count as lying below
// TMPDIR, and where Deno's loader rewrites that path it misses them and reads files on disk instead.
if (/(^|\/)(\.\.|node_modules)(\/|$)/.test(Deno.env.get("TMPDIR") ?? "")) {
  console.error('Pond does not start with ".." or "node_modules" in TMPDIR. Name another folder.');
  Deno.exit(1);
}
