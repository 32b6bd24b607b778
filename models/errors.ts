import { InputError, ShowtellError } from '../layers/plan/errors.ts';
import type { WeightFile } from './manifest.ts';

export class ModelDownloadError extends ShowtellError {
  override readonly name = 'ModelDownloadError';
}

/** The folder that the user named lacks a file, or holds another file under its name. */
export class ModelFolderError extends InputError {
  override readonly name = 'ModelFolderError';

  constructor(path: string, file: WeightFile, fault: 'missing' | 'different') {
    const cause = fault === 'missing' ? 'is missing' : 'is damaged or of another version';
    const source = file.member ? `${file.member} from the archive ${file.url}` : file.url;
    super(`The model file ${path} ${cause}. Save ${source} under that name.`);
  }
}
