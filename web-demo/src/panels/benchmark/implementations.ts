/** tensorlane's two modes, then the baselines. */
export const IMPLEMENTATIONS = ['tensorlane', 'in a workspace', 'onnxruntime-web', 'plain JavaScript'] as const;

export type Implementation = (typeof IMPLEMENTATIONS)[number];
