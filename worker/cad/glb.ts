/** Writes binary glTF 2.0. The same meshes always give the same bytes, so files can be stored by hash. */

import type { Point } from "./protocol";

/** Each face has points of its own, so a viewer that averages normals keeps the edges sharp. */
export interface Mesh {
  points: Point[];
  triangles: number[][];
}

const FLOAT = 5126;
const UNSIGNED_INT = 5125;
const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

function extreme(points: Point[], pick: (a: number, b: number) => number): number[] {
  return [0, 1, 2].map((axis) =>
    Math.fround(points.map((point) => point[axis] as number).reduce((a, b) => pick(a, b))),
  );
}

export function writeGlb(meshes: Mesh[]): Uint8Array<ArrayBuffer> {
  const arrays = meshes.flatMap(({ points, triangles }) => [
    new Float32Array(points.flat()),
    new Uint32Array(triangles.flat()),
  ]);
  let byteLength = 0;
  const bufferViews = arrays.map((array) => {
    byteLength += array.byteLength;
    return { buffer: 0, byteOffset: byteLength - array.byteLength, byteLength: array.byteLength };
  });
  const json = JSON.stringify({
    asset: { version: "2.0", generator: "Habitus" },
    scene: 0,
    scenes: [{ nodes: [meshes.length] }],
    nodes: [
      ...meshes.map((_, mesh) => ({ mesh })),
      // CAD is in millimetres with z up; glTF is in metres with y up.
      {
        children: meshes.map((_, index) => index),
        rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2],
        scale: [0.001, 0.001, 0.001],
      },
    ],
    meshes: meshes.map((_, index) => ({
      primitives: [{ attributes: { POSITION: 2 * index }, indices: 2 * index + 1 }],
    })),
    accessors: meshes.flatMap(({ points, triangles }, index) => [
      {
        bufferView: 2 * index,
        componentType: FLOAT,
        type: "VEC3",
        count: points.length,
        min: extreme(points, Math.min),
        max: extreme(points, Math.max),
      },
      { bufferView: 2 * index + 1, componentType: UNSIGNED_INT, type: "SCALAR", count: 3 * triangles.length },
    ]),
    bufferViews,
    buffers: [{ byteLength }],
  });
  const text = new TextEncoder().encode(json.padEnd(4 * Math.ceil(json.length / 4)));
  const file = new Uint8Array(28 + text.length + byteLength);
  const parts = [
    Uint32Array.of(MAGIC, 2, file.length, text.length, JSON_CHUNK),
    text,
    Uint32Array.of(byteLength, BINARY_CHUNK),
    ...arrays,
  ];
  let offset = 0;
  for (const part of parts) {
    file.set(new Uint8Array(part.buffer), offset);
    offset += part.byteLength;
  }
  return file;
}
