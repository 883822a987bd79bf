// Loads a packed game, keeps its saved data, and tells the player what the game itself cannot.
// runtime/page/main.c is the other half.
"use strict";

const HOME = "/lope"; // the game, its replays and its mods; a replay names them from here
const DATA = "/data";
const settings = JSON.parse(document.body.dataset.settings);
const query = new URLSearchParams(location.search);
const element = (id) => document.getElementById(id);
const canvas = element("canvas");
let hasFailed = false;

function say(message, details) {
  element("cover").hidden = false;
  element("progress").hidden = true;
  element("message").textContent = message;
  element("details").textContent = details ?? "";
  element("details").hidden = !details;
  document.exitPointerLock?.();
}

function notify(message) {
  element("notice").textContent = message;
  element("notice").hidden = false;
}

function offerFile(name, bytes) {
  element("save").href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("save").download = name;
  element("save").hidden = false;
}

function fail(details) {
  if (hasFailed) return;
  hasFailed = true;
  say("The game has stopped.", details);
  element("again").hidden = false;
}

// The sizes are known beforehand, as a server that compresses tells others.
async function download(name, url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be loaded: the server said ${response.status}`);
  const chunks = [];
  for (const reader = response.body.getReader(); ;) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    element("progress").value += value.length;
  }
}

async function downloadAll() {
  const urls = new Map(Object.keys(settings.files).map((name) => [name, name]));
  element("progress").max = Object.values(settings.files).reduce((sum, size) => sum + size);
  if (query.has("replay")) {
    const url = new URL(query.get("replay"), location.href);
    if (url.origin !== location.origin) throw new Error("A replay has to be on the same site as its game.");
    urls.set("run.replay", url);
  }
  return new Map(await Promise.all([...urls].map(async ([name, url]) => [name, await download(String(url), url)])));
}

// Each game has a database of its own, as a site such as itch.io has many games at one origin.
function keepSavedData(player) {
  const { FS } = player;
  const folder = `${DATA}/lope/${settings.id}`;
  const complain = (error) => error && notify("This browser will not keep saved data for this page, so progress is lost when you leave it.");
  FS.mkdirTree(folder);
  FS.mount(FS.filesystems.IDBFS, {}, folder);
  let isWriting = false;
  let isStale = false;
  const write = () => {
    isStale = isWriting;
    if (isWriting) return;
    isWriting = true;
    FS.syncfs(false, (error) => {
      isWriting = false;
      complain(error);
      if (isStale) write();
    });
  };
  const rename = FS.rename; // every save ends with one
  FS.rename = (from, to) => {
    rename(from, to);
    if (to.startsWith(folder)) queueMicrotask(write);
  };
  return new Promise((resolve) => FS.syncfs(true, (error) => resolve(complain(error))));
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.().catch(() => {});
  canvas.focus();
}

function tapKey(code, keyCode) {
  for (const type of ["keydown", "keyup"]) window.dispatchEvent(new KeyboardEvent(type, { code, key: code, keyCode }));
  canvas.focus();
}

// The browser keeps its own keys, and all of them while the cover is up. SDL would take every one.
function shareKeys(event) {
  const isBrowsers = event.code === "F11" || event.code === "F12" || ((event.ctrlKey || event.metaKey) && /^Key[RLT]$/.test(event.code));
  if (isBrowsers || !element("cover").hidden) event.stopImmediatePropagation();
  if (event.code !== "F11" || !document.fullscreenEnabled) return;
  event.preventDefault();
  if (event.type === "keydown" && !event.repeat) toggleFullScreen();
}

// Moving to a screen of another pixel ratio changes no size, and so tells SDL nothing.
function watchPixelRatio() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
    window.dispatchEvent(new UIEvent("resize"));
    watchPixelRatio();
  }, { once: true });
}

function listen(isReplay) {
  const showButtons = () => (element("fullscreen").hidden = !document.fullscreenEnabled || !!document.fullscreenElement || !!document.pointerLockElement);
  for (const type of ["fullscreenchange", "pointerlockchange"]) document.addEventListener(type, showButtons);
  for (const type of ["keydown", "keyup", "keypress"]) window.addEventListener(type, shareKeys, true);
  showButtons();
  watchPixelRatio();
  element("pause").hidden = !isReplay;
  element("pause").onclick = () => tapKey("F2", 113);
  element("fullscreen").onclick = toggleFullScreen;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener("pointerdown", () => canvas.focus()); // in a frame, keys come only after that
  canvas.addEventListener("webglcontextlost", () => fail("The browser has taken its graphics away."));
  if (settings.fullscreen && !isReplay) canvas.addEventListener("pointerup", () => document.fullscreenElement || toggleFullScreen(), { once: true });
  window.addEventListener("error", (event) => fail(event.message));
}

function findObstacle() {
  if (location.protocol === "file:") return "A browser cannot run this from a file. Put it on a web site, or run: lope serve NAME.zip";
  if (query.has("host") || query.has("join")) return "A match cannot be played in a browser. Use the game for Windows or Linux.";
  if (typeof WebAssembly !== "object") return "This game needs WebAssembly, which this browser lacks.";
  const probe = document.createElement("canvas").getContext("webgl2");
  const hasFloats = probe?.getExtension("EXT_color_buffer_float") ?? probe?.getExtension("EXT_color_buffer_half_float");
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  if (probe && !hasFloats) return "This game needs WebGL 2 with floating-point pictures, which this device lacks.";
  return probe ? null : "This game needs WebGL 2, which this browser lacks or has switched off. Try a newer one, or switch on its hardware acceleration.";
}

async function start() {
  const files = await downloadAll();
  const isReplay = files.has("run.replay");
  const player = await createPlayer({
    canvas,
    wasmBinary: files.get("player.wasm"),
    noInitialRun: true,
    preRun: [(module) => Object.assign(module.ENV, { XDG_DATA_HOME: DATA, XDG_STATE_HOME: "/." })],
    onShow(hasEnded) {
      element("cover").hidden = !hasFailed;
      if (!hasEnded) canvas.focus();
      if (!hasEnded || hasFailed) return;
      say("");
      element("again").hidden = false;
    },
    onFailure(text, replay) {
      fail(text);
      if (replay) offerFile(replay.split("/").pop(), player.FS.readFile(replay));
    },
    onFullScreen(isOn) {
      const grant = () => isOn !== !!document.fullscreenElement && toggleFullScreen();
      if (!isOn || navigator.userActivation?.isActive) grant();
      else canvas.addEventListener("pointerup", grant, { once: true });
    },
    onAbort: (cause) => fail(String(cause)),
  });
  files.delete("player.wasm");
  player.FS.mkdir(HOME);
  player.FS.chdir(HOME);
  for (const [name, bytes] of files) player.FS.writeFile(name, bytes, { canOwn: true });
  if (!isReplay) await keepSavedData(player);
  listen(isReplay);
  player.callMain(isReplay ? ["run.replay"] : []);
}

element("version").textContent = settings.version;
element("again").onclick = () => location.reload();
element("notice").onclick = () => (element("notice").hidden = true);
const obstacle = findObstacle();
if (obstacle) say(obstacle);
else start().catch((error) => say("The game could not be started.", String(error.message ?? error)));
