import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a real file that lies beside the checkout, since its licence keeps it out of the repository. */
export const sharedData = (path) => fileURLToPath(new URL(`../../shared/data/${path}`, import.meta.url));

export const hasSharedData = existsSync(sharedData(''));
if (!hasSharedData) console.warn('Tests on real clips are skipped: ../shared/data is absent.');
