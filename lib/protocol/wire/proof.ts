/** A proof that a request comes from the holder of an inbox's key. */
import { type Bytes, fromBase64, toBase64, toUtf8, uint, WireError } from "./bytes.ts";
import { type Identity, label, sign, verify } from "./suite.ts";

const PROOF = /^([\w-]{43})\.([1-9]\d{0,14})\.([\w-]{86})$/;

interface ProvenRequest {
  method: string;
  path: string;
  body: Bytes;
}

export async function prove(
  owner: Identity,
  request: ProvenRequest,
  time: number,
): Promise<string> {
  return `${owner.id}.${time}.${toBase64(await sign(owner, signed(request, time)))}`;
}

/** Throws `WireError` unless `id` signed this request. The caller checks `time`. */
export async function checkProof(
  proof: string,
  request: ProvenRequest,
): Promise<{ id: string; time: number }> {
  const match = PROOF.exec(proof);
  if (!match) throw new WireError("The proof is malformed.");
  const [id, time] = [match[1], Number(match[2])];
  await verify(id, signed(request, time), fromBase64(match[3]));
  return { id, time };
}

function signed({ method, path, body }: ProvenRequest, time: number): Bytes {
  return label("proof", toUtf8(method), toUtf8(path), uint(time, 8), body);
}
