// three.js's microseconds for one character: node three_poses.mjs MODEL CLIP CLIP, where `three` is installed.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AnimationClip, AnimationMixer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const CROWD = 200;
const TICKS = 240;
const [path, ...names] = process.argv.slice(2);

// The loader expects a browser, and cannot fetch a buffer from a file.
globalThis.self = globalThis;
globalThis.ProgressEvent ??= class {};
let bytes = readFileSync(path);
if (path.endsWith(".gltf")) {
  const document = JSON.parse(bytes);
  for (const buffer of document.buffers) {
    buffer.uri = `data:application/octet-stream;base64,${readFileSync(join(dirname(path), buffer.uri), "base64")}`;
  }
  bytes = Buffer.from(JSON.stringify(document));
}
const file = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");

const crowd = Array.from({ length: CROWD }, (_, index) => {
  const model = clone(file.scene);
  const mixer = new AnimationMixer(model);
  for (const name of names) mixer.clipAction(AnimationClip.findByName(file.animations, name)).setEffectiveWeight(0.5).play();
  mixer.update(index * 0.013);
  return { model, mixer };
});

function time() {
  const before = process.cpuUsage();
  for (let tick = 0; tick < TICKS; tick++) {
    for (const { model, mixer } of crowd) {
      mixer.update(1 / 60);
      model.updateMatrixWorld(true);
    }
  }
  return process.cpuUsage(before).user / TICKS / CROWD;
}

console.log(Math.min(time(), time()).toFixed(2)); // the first may include compiling
