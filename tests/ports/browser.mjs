// browser.mjs CONTEXT STEPS [FLAG...]: runs STEPS, the body of a function, on a new page of headless Chromium. It prints what that returns, as JSON.
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../build/tools/browser/", import.meta.url))("playwright-core");
const [context, steps, ...flags] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--use-gl=angle", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--autoplay-policy=document-user-activation-required", ...flags],
});
const page = await (await browser.newContext({ viewport: { width: 480, height: 270 }, ...JSON.parse(context) })).newPage();
const lines = [];
let read = 0;
page.setDefaultTimeout(90000);
page.on("console", (message) => lines.push(message.text()));
page.on("pageerror", (error) => lines.push(`page error: ${error.stack}`));

// The next line of the game's output that matches.
async function printed(pattern) {
  for (const deadline = Date.now() + 90000; Date.now() < deadline; await page.waitForTimeout(20)) {
    while (read < lines.length) if (pattern.test(lines[read++])) return lines[read - 1];
    const failure = lines.find((line) => line.startsWith("error on tick"));
    if (failure) throw new Error(failure);
  }
  throw new Error(`nothing printed ${pattern}`);
}

const devtools = await page.context().newCDPSession(page);
const touch = (type, ...points) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
try {
  const run = new (async () => {}).constructor("page", "printed", "touch", steps);
  console.log(JSON.stringify(await run(page, printed, touch) ?? null));
} finally {
  console.error(lines.join("\n"));
  await browser.close();
}
