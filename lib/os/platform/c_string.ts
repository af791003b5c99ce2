const encoder = new TextEncoder();

/** UTF-8 with a final zero byte. A zero inside the text would cut it short, so those are dropped. */
export function cString(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(`${text.replaceAll("\0", "")}\0`);
}

export function readCString(pointer: Deno.PointerValue): string {
  return pointer ? Deno.UnsafePointerView.getCString(pointer) : "";
}
