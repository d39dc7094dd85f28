/** The bundler turns the file into text, with the encoder in tools/bundle.ts. */
declare module '*.wasm' {
  const text: string;
  export default text;
}
