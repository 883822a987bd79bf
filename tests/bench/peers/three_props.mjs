// three.js's milliseconds of CPU and draw calls for a frame of the props and lights of ../draw.lua, with the sun's shadow:
// node three_props.mjs PROPS UNSEEN LIGHTS. Its WebGL does nothing and has no uniforms, which is in its favour.
import * as THREE from "three";

const [props, unseen, lights] = process.argv.slice(2).map(Number);
const WARM_UP = 60;
const FRAMES = 60;

const answers = {
  getParameter: (name) => (/VERSION/.test(name) ? "WebGL 2.0" : /VIEWPORT|SCISSOR_BOX/.test(name) ? [0, 0, 160, 90] : 4096),
  getShaderPrecisionFormat: () => ({ precision: 23 }),
  getProgramParameter: () => 0,
  getContextAttributes: () => ({}),
};
const gl = Object.create(new Proxy({}, {
  get: (_, name) => (gl[name] = answers[name] ?? (/^[A-Z]/.test(name) ? name : () => ({}))),
}));
const renderer = new THREE.WebGLRenderer({ context: gl, canvas: { width: 160, height: 90, addEventListener() {} } });
renderer.debug.checkShaderErrors = false;
renderer.shadowMap.enabled = true;

const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(75, 16 / 9, 0.05, 4000);
camera.position.set(0, 20, 60);
camera.rotation.x = -0.3;
const sun = new THREE.DirectionalLight();
sun.castShadow = true;
Object.assign(sun.shadow.camera, { left: -60, right: 60, top: 60, bottom: -60, near: -100 });
scene.add(sun);
const meshes = Array.from({ length: 10 }, () => new THREE.IcosahedronGeometry(0.5));
const materials = Array.from({ length: 4 }, (_, index) => new THREE.MeshStandardMaterial({ roughness: index / 4 }));
for (let index = 0; index < props + unseen; index++) {
  const prop = new THREE.Mesh(meshes[index % 10], materials[Math.floor(index / 10) % 4]);
  const row = Math.floor(index / 100);
  prop.position.set((index % 100) - 50, 0, index < props ? -row : 300 + row);
  prop.castShadow = prop.receiveShadow = true;
  scene.add(prop);
}
for (let index = 0; index < lights; index++) scene.add(new THREE.PointLight());
scene.updateMatrixWorld();
scene.matrixWorldAutoUpdate = false;

for (let frame = 0; frame < WARM_UP; frame++) renderer.render(scene, camera);
const began = performance.now();
for (let frame = 0; frame < FRAMES; frame++) renderer.render(scene, camera);
console.log(((performance.now() - began) / FRAMES).toFixed(3), renderer.info.render.calls);
