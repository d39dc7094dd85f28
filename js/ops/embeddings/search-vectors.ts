import type { DType } from '../../core/dtype.js';
import { parseEnum, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseAnyTensor } from '../../inputs/parse-tensor.js';
import { SEARCH_METRIC_NAMES, searchModule } from '../../prebuilt/search.js';
import type { StoredTensor } from '../../runtime/call.js';
import { run } from '../../runtime/run.js';

/** Options of {@link searchVectors}. */
export interface SearchVectorsOptions {
  /** The number of results per query, at least 0. If there are fewer vectors, all are returned. */
  k: number;
  /** `'cosine'` (default) and `'dot'` take float32, float16 or int8. `'hamming'` takes packed uint8. */
  metric?: 'cosine' | 'dot' | 'hamming' | undefined;
}

/** The result of {@link searchVectors}. Both tensors are `[min(k, N)]` or `[Q, min(k, N)]`, best first. */
export interface SearchVectorsResult {
  /** Similarities, highest first, or Hamming distances, lowest first. */
  scores: Tensor<'float32'>;
  /** The rows of `vectors`. */
  indices: Tensor<'int32'>;
}

const OPTIONS = ['k', 'metric'] as const;

function validateDType(op: string, name: string, dtype: DType, metric: string): void {
  const isHamming = metric === 'hamming';
  if (isHamming ? dtype === 'uint8' : dtype === 'float32' || dtype === 'float16' || dtype === 'int8') return;
  const expected = isHamming ? 'uint8' : 'one of float32, float16, int8';
  let hint = "convert it with tensor(x, { dtype: 'float32' })";
  if (isHamming) hint = 'convert it with packBits';
  else if (dtype === 'uint8') hint = "packed bits need metric 'hamming'";
  throw new TypeError(
    `${op}: the dtype of ${name} must be ${expected} for metric '${metric}', received ${dtype}; ${hint}`,
  );
}

/**
 * Exact nearest-neighbor search: the `k` best rows of `vectors` `[N, D]` for each of `queries`, `[D]` or `[Q, D]`.
 * The lowest index wins a tie.
 *
 * @example
 * const vectors = tensor([[1, 0], [0, 1], [3, 4]], { dtype: 'float32' });
 * searchVectors(Float32Array.of(0, 2), vectors, { k: 2 }).indices.data; // Int32Array [1, 2]
 */
export function searchVectors(
  queries: TensorLike,
  vectors: TensorLike,
  options: SearchVectorsOptions,
): SearchVectorsResult {
  const op = 'searchVectors';
  const parsedQueries = parseAnyTensor(op, 'queries', queries) as StoredTensor;
  const parsedVectors = parseAnyTensor(op, 'vectors', vectors) as StoredTensor;
  const { k, metric = 'cosine' } = parseOptions(op, options, OPTIONS);
  const parsedK = parseInt32(op, 'k', k);
  const metricCode = parseEnum(op, 'metric', metric, SEARCH_METRIC_NAMES);
  validateDType(op, 'queries', parsedQueries.dtype, metric);
  validateDType(op, 'vectors', parsedVectors.dtype, metric);
  if (parsedQueries.dtype !== parsedVectors.dtype) {
    throw new TypeError(
      `${op}: queries and vectors must have the same dtype, received ${parsedQueries.dtype} and ${parsedVectors.dtype}`,
    );
  }
  const results = run(op, searchModule, [parsedQueries, parsedVectors], (native) =>
    native.searchVectors(parsedK, metricCode),
  );
  return { scores: results[0], indices: results[1] } as SearchVectorsResult;
}
