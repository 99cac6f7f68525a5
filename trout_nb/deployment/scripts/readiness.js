// The page's half of the readiness rule: what it is still doing, apart from its requests.

const STILL_FRAMES = 2;
const RESTLESS_FRAMES = 60; // A page that renders for ever is read as it is.
const ABANDONED = 3000; // Work that has not ended by then, such as a lock that is held for good, is not waited for.

const work = new Set();

function begin(what) {
  const item = { what, since: real.now() };
  work.add(item);
  return () => work.delete(item) && clock.activity++;
}

function wrap(holder, names, around) {
  for (const name of names.split(" ")) {
    if (holder?.[name]) holder[name] = new Proxy(holder[name], { apply: (call, self, given) => around(Reflect.apply(call, self, given), self) });
  }
}

const untilSettled = (what) => (promise) => promise.finally(begin(what));
const untilEvent = (what, types) => (target) => {
  const end = begin(what);
  for (const type of types.split(" ")) target.addEventListener(type, end, { once: true });
  return target;
};

wrap(Response.prototype, "json text blob arrayBuffer", untilSettled("a reply to be read"));
wrap(Blob.prototype, "text arrayBuffer", untilSettled("a file to be read"));
wrap(window.SubtleCrypto?.prototype, "digest encrypt decrypt sign verify importKey exportKey generateKey deriveKey deriveBits", untilSettled("a computation"));
wrap(WebAssembly, "compile compileStreaming instantiate instantiateStreaming", untilSettled("WebAssembly"));
wrap(window.CacheStorage?.prototype, "open match keys", untilSettled("storage"));
wrap(IDBFactory.prototype, "open", untilEvent("storage", "success error blocked"));
wrap(IDBDatabase.prototype, "transaction", untilEvent("storage", "complete abort"));
wrap(Worker.prototype, "postMessage", (_, worker) => void untilEvent("a worker", "message error")(worker));
// React posts a message for each slice of a render.
wrap(MessagePort.prototype, "postMessage", () => void clock.activity++);

let requests = 0;
wrap(window, "fetch", (reply) => (requests++, reply));
wrap(XMLHttpRequest.prototype, "send", () => void requests++);

// Supabase takes a lock for each look at the session.
if (navigator.locks) {
  const request = navigator.locks.request.bind(navigator.locks);
  navigator.locks.request = (...given) => {
    const [hold, granted] = [given.pop(), begin("a lock")];
    return request(...given, (lock) => (granted(), hold(lock))).finally(granted);
  };
}

new MutationObserver(() => (clock.mutations++, clock.activity++)).observe(document, { childList: true, subtree: true, attributes: true, characterData: true });

// Drawing an animation costs far more than reading the page. One that ends is run to its end at once,
// and one that never does is held still.
function endAnimations(animations) {
  for (const animation of animations.filter(({ playState, playbackRate }) => playState === "running" && playbackRate)) {
    if (isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
    else animation.pause();
    // A script that made one may answer its end in a later frame, as Motion does to keep the last style.
    if (animation.constructor === Animation) allowAftermath();
    clock.activity++;
  }
}
for (const type of ["animationstart", "transitionrun"]) {
  addEventListener(type, ({ target }) => endAnimations(target.getAnimations({ subtree: true })), true);
}

// Runs `task` after what the page has queued. What it throws is the page's own uncaught error.
const inTurn = (task) => new Promise((done) => scheduler.postTask(() => {
  try {
    task?.();
  } catch (error) {
    reportError(error);
  }
  done();
}));

const painted = () => new Promise((done) => (real.requestAnimationFrame(done), real.setTimeout(done, 250))).then(() => inTurn());

function awaited() {
  if (document.readyState !== "complete" && real.now() - loadingSince < ABANDONED) return "the page to load";
  if (document.readyState === "loading") return "the page to load";
  return [...work].find(({ since }) => real.now() - since < ABANDONED)?.what ?? "";
}

let restless = false;
let loadingSince = Infinity;

// Ends when the page has done nothing for two frames, or sooner if there is something else to wait for.
async function holdStill() {
  const before = requests;
  let [still, frames] = [0, 0];
  while (still < STILL_FRAMES && requests === before) {
    if (++frames > (restless ? STILL_FRAMES : RESTLESS_FRAMES)) return void (restless = true);
    const activity = clock.activity;
    endAnimations(document.getAnimations());
    await painted();
    still = activity === clock.activity ? still + 1 : 0;
  }
}

// Runs timers up to the first that may have set off something real: a new one, or any that made a request.
async function runTimers() {
  const before = requests;
  let seen = -1;
  for (let timer; (timer = nextTimer()) && requests === before && !awaited(); ) {
    // A toast may be gone by the end.
    if (seen !== (seen = clock.mutations)) trout.troubles();
    await inTurn(() => jumpTo(timer));
    await inTurn();
    if (!timer.repeats && timer.delay > PROMPT) break;
  }
}

// One turn of the waiting. It gives the state of the page and, if there is nothing left to wait for, its outline.
trout.settle = async ({ begins, replied, patient, runs }) => {
  if (begins) Object.assign(clock, { end: clock.now + LONGEST, frames: 0 }), (frame.unchanged = 0), (restless = false);
  if (begins || replied) clock.horizon = Math.max(clock.horizon, clock.now + SOON);
  clock.patient = patient;
  loadingSince = Math.min(loadingSince, real.now());
  const [began, before] = [clock.now, requests];
  if (runs) await runTimers();
  if (requests === before) await holdStill();
  const due = runs !== null && Boolean(nextTimer());
  let waitsFor = awaited() || (requests === before ? "" : "a request");
  const read = waitsFor || due ? null : trout.read();
  if (read?.dismissed) waitsFor = "an overlay to be dismissed";
  return JSON.stringify([location.href, waitsFor, due, clock.now - began]) + "\n" + (read?.outline ?? "");
};

// Leaving a page costs a navigation. One that no step has touched is made to do nothing instead.
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange", "focus", "storage", "message"]) {
  addEventListener(type, (event) => clock.frozen && event.stopImmediatePropagation(), true);
}
trout.freeze = () => {
  clock.frozen = !trout.stepped && !restless && !awaited();
  if (clock.frozen) [...timers.keys()].forEach(cancel);
  return clock.frozen;
};
