import { padBatch } from 'tensorlane';

export interface BatchSettings {
  sequences: (number[] | bigint[])[];
  length: number | undefined;
  value: number | bigint;
  side: 'left' | 'right';
  dtype: 'int32' | 'int64';
}

export function padSequences({ sequences, length, value, side, dtype }: BatchSettings) {
  return padBatch(sequences, { length, value, side, dtype });
}
