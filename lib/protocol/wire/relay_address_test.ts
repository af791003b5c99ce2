import assert from "node:assert/strict";
import { relayAddress } from "./relay_address.ts";

Deno.test("an address becomes its origin, HTTPS unless it says otherwise", () => {
  assert.equal(relayAddress(" Relay.Example.com\n"), "https://relay.example.com");
  assert.equal(relayAddress("relay.example.com:8470"), "https://relay.example.com:8470");
  assert.equal(relayAddress("https://relay.example.com:443/"), "https://relay.example.com");
});

Deno.test("plain HTTP is refused except on loopback", () => {
  for (const host of ["localhost", "127.0.0.1:8470", "127.9.9.9", "[::1]"]) {
    assert.equal(relayAddress(`http://${host}`), `http://${host}`);
  }
  for (const host of ["example.com", "127.0.0.1.example.com", "localhost.example.com", "0.0.0.0"]) {
    assert.throws(() => relayAddress(`http://${host}`), /Plain HTTP/);
  }
});

Deno.test("anything more than a host is refused", () => {
  const bad = ["", "a b", "ftp://example.com", "example.com/path", "https://me@example.com", "a?b"];
  for (const text of bad) assert.throws(() => relayAddress(text), /a host and nothing more/);
  assert.throws(() => relayAddress(`${"a.".repeat(130)}com`), /at most 255/);
});
