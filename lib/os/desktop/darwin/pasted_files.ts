/** The files or the picture on a pasteboard. Not yet run on macOS. */
import type { OfferedFile } from "../desktop.ts";
import { classNamed, type Id, nsString, readNsString, send, sendForInteger } from "./objc.ts";

/** NSBitmapImageFileTypePNG */
const PNG = 4n;

/** Call it inside `pooled`. */
export function pastedFiles(pasteboard: Id, withPicture: boolean): OfferedFile[] {
  const items = send(pasteboard, "pasteboardItems");
  const files = Array.from({ length: sendForInteger(items, "count") }, (_, index) => {
    const item = send(items, "objectAtIndex:", BigInt(index));
    const address = send(item, "stringForType:", nsString("public.file-url"));
    // Finder names a file by its id, which `path` resolves.
    return address &&
      readNsString(send(send(classNamed("NSURL"), "URLWithString:", address), "path"));
  }).flatMap((path) => path ? { path } : []);
  if (files.length > 0 || !withPicture) return files;

  const dataOf = (type: string) => send(pasteboard, "dataForType:", nsString(type));
  const tiff = dataOf("public.tiff");
  const png = dataOf("public.png") ?? (tiff && send(
    send(classNamed("NSBitmapImageRep"), "imageRepWithData:", tiff),
    "representationUsingType:properties:",
    PNG,
    send(classNamed("NSDictionary"), "dictionary"),
  ));
  const bytes = new Uint8Array(png ? sendForInteger(png, "length") : 0);
  if (bytes.length === 0) return [];
  Deno.UnsafePointerView.copyInto(send(png, "bytes")!, bytes);
  return [{ png: bytes }];
}
