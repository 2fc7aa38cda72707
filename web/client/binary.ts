/** Bytes cross to Python as base64. */
import { HabitusError } from "./errors";

export type FileLike = string | Blob | BufferSource;

/** Text is sent as UTF-8. */
export function toBase64(file: FileLike): Promise<string> {
  return new Promise((resolve, reject) => {
    // A Blob would take any value, and a parsed file would become the text "[object Object]".
    if (file == null || Array.isArray(file) || Object.getPrototypeOf(file) === Object.prototype) {
      throw new HabitusError("bad-input", "A file must be given as text, bytes or a Blob.");
    }
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([file]));
  });
}

export function fromBase64(text: string, type = "application/octet-stream"): Blob {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Blob([bytes], { type });
}
