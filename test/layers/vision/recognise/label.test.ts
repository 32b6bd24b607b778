import { expect, test } from 'vitest';
import { labelObject } from '../../../../layers/vision/recognise/label.ts';

const label = (probabilities) => labelObject(new Map(Object.entries(probabilities)));

test('classes that share a word add up to it', () => {
  expect(label({ 'water bottle': 0.4, 'pop bottle': 0.3, lipstick: 0.3 })).toEqual({ word: 'bottle', hollow: 0 });
});

test('a thing that is either a cup or a bowl has no word, but is hollow', () => {
  expect(label({ 'coffee mug': 0.5, 'soup bowl': 0.5 })).toEqual({ word: undefined, hollow: 1 });
});

test('a sure class that has no everyday word gives none', () => {
  expect(label({ 'oil filter': 1 }).word).toBeUndefined();
});
