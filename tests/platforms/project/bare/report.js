/** What a step gives, or else the message of its error. */
export const getOutcome = async (step) => {
  try {
    return await step();
  } catch (error) {
    return `${error.message}`;
  }
};

export const report = (outcomes) => fetch('/report', { method: 'POST', body: JSON.stringify(outcomes) });
