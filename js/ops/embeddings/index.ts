export { type MeanPoolOptions, meanPool } from './mean-pool.js';
export { type NormalizeOptions, normalize } from './normalize.js';
export { packBits } from './pack-bits.js';
export { type SearchVectorsOptions, type SearchVectorsResult, searchVectors } from './search-vectors.js';
