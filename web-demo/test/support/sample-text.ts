/** The rows of the sample receipt. */
export const SAMPLE_ROWS = [
  'Harbour Street Books',
  'Order 20481, packed on 14 March',
  'Atlas of the Night Sky 24.50',
  'Field Guide to Mosses 18.00',
  'Postage 3.95',
  'Total 46.45',
  'Questions? Call 555-0100.',
];
