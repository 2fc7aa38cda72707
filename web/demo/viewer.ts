/** Draws the workbench's model in 3D, and only when something has changed. */
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  Sphere,
  SRGBColorSpace,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Entity, Shape } from "./ifc/model";
import type { Workbench } from "./workbench";

type Part = { shape: Shape; mesh: Mesh<BufferGeometry, MeshLambertMaterial> };

export function showIn3d(workbench: Workbench, canvas: HTMLCanvasElement): void {
  const renderer = new WebGLRenderer({ canvas, alpha: true, antialias: true });
  const camera = new PerspectiveCamera(32);
  const controls = new OrbitControls(camera, canvas);
  const sun = new DirectionalLight(0xffffff, 1.5);
  sun.position.set(1, 3, 2);
  const building = new Group();
  const scene = new Scene().add(new HemisphereLight(0xffffff, 0x555566, 1.8), sun, building);
  let parts: Part[] = [];
  let frame = 0;

  function draw(): void {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      renderer.setSize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio, false);
      camera.aspect = canvas.clientWidth / canvas.clientHeight;
      camera.zoom = Math.min(1, camera.aspect);
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
    });
  }

  function rebuild(): void {
    for (const { mesh } of parts) {
      mesh.geometry.dispose();
      mesh.material.dispose();
    }
    parts = (workbench.model?.shapes ?? []).map((shape) => ({ shape, mesh: meshOf(shape) }));
    building.clear();
    for (const { mesh } of parts) building.add(mesh);
    const { center, radius } = boundsOf(parts, workbench.model?.entities ?? []);
    const size = Math.max(radius, 1);
    Object.assign(camera, { near: size / 50, far: size * 50 });
    camera.position.copy(center).add(new Vector3(0.9, 0.8, 1.3).setLength(size * 3.4));
    controls.target.copy(center);
    controls.update();
    repaint();
  }

  function repaint(): void {
    const { type, filter } = workbench.query;
    const found = type || filter ? new Set(workbench.results.map((entity) => entity.expressId)) : undefined;
    for (const { shape, mesh } of parts) {
      const [red, green, blue, alpha] = shape.color;
      const lensColor = workbench.colors.get(shape.expressId);
      if (lensColor) mesh.material.color.set(lensColor);
      else mesh.material.color.setRGB(red, green, blue, SRGBColorSpace);
      const opacity = found && !found.has(shape.expressId) ? 0.1 : alpha;
      mesh.material.setValues({ opacity, transparent: opacity < 1, depthWrite: opacity === 1 });
      mesh.material.needsUpdate = true;
    }
    draw();
  }

  controls.listenToKeyEvents(canvas);
  controls.addEventListener("change", draw);
  new ResizeObserver(draw).observe(canvas);
  workbench.addEventListener("model-load", rebuild);
  workbench.addEventListener("change", repaint);
  rebuild();
}

/** Survey markers and the site may lie far from the building, which would then be a speck. */
function boundsOf(parts: Part[], entities: Entity[]): Sphere {
  const built = entities.filter(({ type }) => type !== "IfcBuildingElementProxy");
  const ids = new Set(built.map(({ expressId }) => expressId));
  const framed = parts.filter(({ shape }) => ids.has(shape.expressId));
  const box = new Box3();
  for (const { mesh } of framed.length ? framed : parts) box.expandByObject(mesh);
  return box.getBoundingSphere(new Sphere());
}

function meshOf({ vertices, indices, transform }: Shape): Part["mesh"] {
  const buffer = new InterleavedBuffer(vertices, 6);
  const geometry = new BufferGeometry()
    .setAttribute("position", new InterleavedBufferAttribute(buffer, 3, 0))
    .setAttribute("normal", new InterleavedBufferAttribute(buffer, 3, 3))
    .setIndex(new BufferAttribute(indices, 1));
  const mesh = new Mesh(geometry, new MeshLambertMaterial());
  mesh.applyMatrix4(new Matrix4().fromArray(transform));
  return mesh;
}
