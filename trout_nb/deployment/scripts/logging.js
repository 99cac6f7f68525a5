// A crash that an error boundary catches is never thrown at the window. React only logs it.

const MAX_LOGGED = 5;
const logged = new Set();
const isBug = (value) =>
  [TypeError, ReferenceError, RangeError].some((kind) => value instanceof kind) ||
  (value instanceof Error && /^Minified React error/.test(value.message));

console.error = new Proxy(console.error, {
  apply(log, self, given) {
    for (const error of given.filter(isBug)) {
      if (logged.size < MAX_LOGGED) logged.add(String(error).split("\n")[0].slice(0, 500));
    }
    return Reflect.apply(log, self, given);
  },
});

trout.logged = () => [...logged];
