/** Fractions from 0 to 1, the same on every visit (Park and Miller's generator). */
export function createRandom(): () => number {
  let state = 20240229;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
