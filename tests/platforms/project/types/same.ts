type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `expectType(value).is<T>()` compiles only where the value's type is exactly T: not `any`, nor a wider union. */
export declare function expectType<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [actual: Actual, expected: Expected]): void;
};
