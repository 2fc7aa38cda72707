/** Reads an SDK folder that the site serves. */
import type { HostSdk } from "../../client";

const FIXTURES = ["residential-small", "empty-model"];

export async function readSdkFolder(folder: string): Promise<HostSdk> {
  const read = async (path: string) => {
    const response = await fetch(`${folder}/${path}`);
    if (!response.ok) throw new Error(`${folder}/${path} could not be loaded (${response.status}).`);
    return response.text();
  };
  const readFixture = async (name: string) => [name, JSON.parse(await read(`fixtures/${name}.json`))];
  const [description, source, changelog, fixtures] = await Promise.all([
    read("sdk.json").then(JSON.parse),
    read("sdk.js"),
    read("CHANGELOG.md"),
    Promise.all(FIXTURES.map(readFixture)),
  ]);
  return { description, source, changelog, fixtures: Object.fromEntries(fixtures) };
}
