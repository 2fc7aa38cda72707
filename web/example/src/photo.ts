/** The editor's own work: painted sunsets stand in for photos. */

export function paint(canvas: HTMLCanvasElement | null, photo: number, filter: string): void {
  const context = canvas?.getContext("2d");
  if (!context) return;
  const { width, height } = context.canvas;
  const sky = context.createLinearGradient(0, 0, 0, height);
  sky.addColorStop(0, `hsl(${210 + photo * 25} 60% 40%)`);
  sky.addColorStop(1, "orange");
  context.filter = filter ? `${filter}(1)` : "none";
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);
  context.fillStyle = "gold";
  context.beginPath();
  context.arc((120 + photo * 90) % width, height, 60, 0, 2 * Math.PI);
  context.fill();
}

export function save(canvas: HTMLCanvasElement | null, format: string): void {
  const href = canvas?.toDataURL(`image/${format}`);
  Object.assign(document.createElement("a"), { href, download: `photo.${format}` }).click();
}
