/** The runtime's files, checked against the hashes that the build recorded. */
import type { Lockfile } from "pyodide";

interface Manifest {
  stdlib: string;
  packs: Record<string, { files: string[]; needs: string[] }>;
  integrity: Record<string, string>;
  lock: Lockfile;
}

/** Written into the bundle by web/build/runtime.py. */
declare const RUNTIME: Manifest;

export const manifest = RUNTIME;

const nativeFetch = fetch.bind(globalThis);

export function assetError(file: string): Error {
  return new Error(
    `The file runtime/${file} is missing or damaged, or is from another release. ` +
      "Check the connection, and that the whole habitus/ folder is served.",
  );
}

export async function fetchAsset(runtime: URL, file: string): Promise<Response> {
  const response = await nativeFetch(new URL(file, runtime), { integrity: manifest.integrity[file] }).catch(
    () => undefined,
  );
  if (!response?.ok) throw assetError(file);
  return response;
}
