export function printResult(result: unknown): void {
  const output = document.createElement('pre');
  const replaceBigInt = (_: string, value: unknown) => (typeof value === 'bigint' ? String(value) : value);
  output.textContent = typeof result === 'string' ? result : JSON.stringify(result, replaceBigInt);
  document.body.append(output);
}
