/** Asserts that `call` throws that class of error, with a message that matches every pattern. */
export function expectError(call, ErrorClass, ...patterns) {
  expect(call).toThrow(ErrorClass);
  for (const pattern of patterns) expect(call).toThrow(pattern);
}
