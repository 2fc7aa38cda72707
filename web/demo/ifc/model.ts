/** What the workbench keeps of an IFC file. */

export type PropertyValue = string | number | boolean;

export interface Entity {
  expressId: number;
  globalId: string;
  type: string;
  name: string;
  storey: string;
  /** Properties and quantities, by their own names. */
  properties: Record<string, PropertyValue>;
}

export interface Shape {
  expressId: number;
  /** Six numbers a vertex: its position, then its normal. */
  vertices: Float32Array;
  indices: Uint32Array;
  transform: number[];
  color: [red: number, green: number, blue: number, alpha: number];
}

export interface IfcModel {
  schema: string;
  entities: Entity[];
  shapes: Shape[];
}

/** A new worker for each file: a broken one cannot hang the page, or spoil the next. */
export function readIfc(bytes: ArrayBuffer): Promise<IfcModel> {
  const worker = new Worker("ifc-reader.js", { type: "module" });
  return new Promise<IfcModel>((resolve, reject) => {
    worker.onmessage = ({ data }) => (typeof data === "string" ? reject(new Error(data)) : resolve(data));
    worker.onerror = () => reject(new Error("the IFC reader did not load"));
    worker.postMessage(bytes, [bytes]);
  }).finally(() => worker.terminate());
}
