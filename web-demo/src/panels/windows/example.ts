import { toArray } from 'tensorlane';
import { printResult } from '../../programs/print-result.ts';
import { createWindows, splitWords, type WindowSettings } from './pipeline.ts';

declare const settings: WindowSettings;

printResult(toArray(createWindows(splitWords(settings.text), settings)));
