import { fromBase64 } from "./base64.ts";

/**
 * Draws a PNG or JPEG, given in base64, at its own size. Unlike an image element's, its bytes stay
 * out of the webview's caches, so the picture is gone with the canvas.
 */
export async function drawPicture(canvas: HTMLCanvasElement, base64: string): Promise<void> {
  const picture = await createImageBitmap(new Blob([fromBase64(base64) as BlobPart]));
  const { width, height } = picture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d")!;
  context.clearRect(0, 0, width, height);
  context.drawImage(picture, 0, 0);
  picture.close();
}
