/** Throws unless exactly one of the options `matrix` and `otherName` is present. */
export function requireMatrixOrOther(op: string, matrix: unknown, otherName: string, other: unknown): void {
  if ((matrix === undefined) !== (other === undefined)) return;
  const rule = `${op}: options must have exactly one of matrix and ${otherName}`;
  throw matrix === undefined ? new TypeError(`${rule}, received neither`) : new RangeError(`${rule}, received both`);
}
