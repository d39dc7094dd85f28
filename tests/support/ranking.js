// The ranking order of scores, for the reference implementations.
const { isNaN: isNotANumber } = Number;

export const ranksAbove = (a, b) => a > b || (isNotANumber(a) && !isNotANumber(b));

/** The indices of `scores`, best first, with ties by index. */
export function referenceOrder(scores, largest = true) {
  const sign = largest ? 1 : -1;
  return [...scores.keys()].sort(
    (a, b) => sign * (ranksAbove(scores[b], scores[a]) - ranksAbove(scores[a], scores[b])),
  );
}
