// Prints the faces in a PNG, and writes the best one's aligned crop: node main.ts input.png output.png
import { readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { alignFace, detectFaces } from './face-detector.ts';

const paths = process.argv.slice(2);
try {
  if (paths.length !== 2) throw new Error(`expected 2 arguments, input.png and output.png, received ${paths.length}`);
  const [inputPath, outputPath] = paths;
  const image = PNG.sync.read(readFileSync(inputPath));
  const faces = await detectFaces(image);
  if (faces.length === 0) throw new Error(`no face detected in ${inputPath}`);
  for (const { score, box } of faces) console.log(`score ${score.toFixed(2)}, box ${box.map(Math.round).join(' ')}`);

  const { data, width, height } = alignFace(image, faces[0]);
  const png = new PNG({ width, height });
  png.data.set(data);
  writeFileSync(outputPath, PNG.sync.write(png));
} catch (error) {
  console.error(`faces: ${(error as Error).message}`);
  process.exitCode = 1;
}
