/** How a service connects. It must import this before it gives up reading files. */

const MAX_CERTIFICATES_BYTES = 8 * 1024 * 1024;
const BOM = "\ufeff";

/** Deno reads NODE_EXTRA_CA_CERTS itself, but misses a certificate that follows a BOM. */
function missedCertificates(): string[] {
  try {
    const path = Deno.env.get("NODE_EXTRA_CA_CERTS");
    if (!path) return [];
    const { isFile, size } = Deno.statSync(path);
    if (!isFile || size > MAX_CERTIFICATES_BYTES) return [];
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path));
    if (!text.includes(BOM)) return [];
    const caCerts = [text.replaceAll(BOM, "")];
    Deno.createHttpClient({ caCerts }).close();
    return caCerts;
  } catch {
    // A file that cannot be used adds no trust, and takes none away.
    return [];
  }
}

const caCerts = missedCertificates();

/**
 * A new pool of connections. It speaks HTTP/1.1: with HTTP/2, an abort would end only a stream,
 * and leave its dead connection in use.
 */
export function newHttpClient(): Deno.HttpClient {
  return Deno.createHttpClient({ http2: false, caCerts });
}
